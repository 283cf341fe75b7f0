package io.github.snowflakeid.testing;

import tools.jackson.databind.ObjectMapper;

/** Jackson 3, as in Boot 4. It takes the place of the library's test helper of this name. */
public final class BootsMapper extends ObjectMapper {

    private static final long serialVersionUID = 1L;
}

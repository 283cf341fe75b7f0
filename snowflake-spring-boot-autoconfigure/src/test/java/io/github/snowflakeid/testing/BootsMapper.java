package io.github.snowflakeid.testing;

import com.fasterxml.jackson.databind.ObjectMapper;

/** Jackson 2, as in Boot 3. On Boot 4 the consumer matrix puts a Jackson 3 class of this name in its place. */
public final class BootsMapper extends ObjectMapper {

    private static final long serialVersionUID = 1L;
}

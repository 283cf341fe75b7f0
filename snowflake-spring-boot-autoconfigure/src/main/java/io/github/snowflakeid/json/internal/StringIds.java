package io.github.snowflakeid.json.internal;

import java.util.List;
import org.springframework.util.PatternMatchUtils;

/**
 * Which {@code long} properties the one switch writes as strings. JSON and OpenAPI both ask here, so they agree.
 *
 * @param names patterns in which {@code *} stands for any text
 */
public record StringIds(boolean enabled, List<String> names) {

    public boolean covers(String propertyName, boolean annotatedWithSnowflakeId) {
        return enabled
                && (annotatedWithSnowflakeId
                        || names.stream().anyMatch(name -> PatternMatchUtils.simpleMatch(name, propertyName)));
    }
}

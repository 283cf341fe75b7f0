package io.github.snowflakeid.json.internal.model;

import java.util.List;
import org.springframework.util.PatternMatchUtils;

/**
 * Which {@code long} properties {@code snowflake.json.string-ids} writes as strings. JSON and OpenAPI both ask here, so they agree.
 *
 * @param names patterns in which {@code *} stands for any text
 */
public record StringIdSwitch(boolean enabled, List<String> names) {

    public boolean covers(String propertyName, boolean annotatedWithSnowflakeId) {
        return enabled
                && (annotatedWithSnowflakeId
                        || names.stream().anyMatch(name -> PatternMatchUtils.simpleMatch(name, propertyName)));
    }
}

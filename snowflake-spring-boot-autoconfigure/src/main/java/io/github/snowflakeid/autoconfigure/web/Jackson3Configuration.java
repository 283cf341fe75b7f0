package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Module;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.annotation.RegisterReflection;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Boot adds every module bean to its Jackson 3 mapper. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "tools.jackson.databind.ObjectMapper")
@Import(ApiConfiguration.class)
@RegisterReflection(
        classNames = {
            "io.github.snowflakeid.json.internal.jackson3.Jackson3Readers$Digits",
            "io.github.snowflakeid.json.internal.jackson3.Jackson3Readers$Hidden",
            "io.github.snowflakeid.json.internal.jackson3.Jackson3Writers$Hidden",
            "io.github.snowflakeid.json.internal.jackson3.Jackson3Writers$Key",
            "io.github.snowflakeid.json.internal.jackson3.Jackson3Writers$Strings"
        },
        memberCategories = MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS)
class Jackson3Configuration {

    @Bean
    Jackson3Module snowflakeJackson3Module(StringIdSwitch strings, PublicIds ids) {
        return new Jackson3Module(strings, ids);
    }
}

package io.github.snowflakeid.autoconfigure.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Module;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.annotation.RegisterReflection;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Boot adds every module bean to its Jackson 2 mapper. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "com.fasterxml.jackson.databind.ObjectMapper")
@Import(ApiConfiguration.class)
@RegisterReflection(
        classNames = {
            "io.github.snowflakeid.json.internal.jackson2.Jackson2Readers$Digits",
            "io.github.snowflakeid.json.internal.jackson2.Jackson2Readers$Hidden",
            "io.github.snowflakeid.json.internal.jackson2.Jackson2Writers$Hidden",
            "io.github.snowflakeid.json.internal.jackson2.Jackson2Writers$Key",
            "io.github.snowflakeid.json.internal.jackson2.Jackson2Writers$Strings"
        },
        memberCategories = MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS)
class Jackson2Configuration {

    @Bean
    Jackson2Module snowflakeJackson2Module(StringIdSwitch strings, PublicIds ids) {
        return new Jackson2Module(strings, ids);
    }
}

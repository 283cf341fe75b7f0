package io.github.snowflakeid.json;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Module;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Net;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Module;
import io.github.snowflakeid.json.internal.jackson3.Jackson3Net;
import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import io.github.snowflakeid.json.internal.model.UnsafeNumbers;
import io.github.snowflakeid.json.internal.web.WebIds;
import io.github.snowflakeid.json.internal.web.WebMvcIds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.test.web.servlet.request.RequestPostProcessor;
import org.springframework.test.web.servlet.setup.ConfigurableMockMvcBuilder;
import org.springframework.test.web.servlet.setup.MockMvcConfigurer;
import org.springframework.util.ClassUtils;
import org.springframework.web.context.WebApplicationContext;

/**
 * Makes MockMvc's {@code standaloneSetup} read and write IDs as the running application does:
 * {@code standaloneSetup(controller).apply(MockMvcIds.with(publicIds)).build()}. A test slice needs none of this.
 */
public final class MockMvcIds implements MockMvcConfigurer {
    private final PublicIds publicIds;
    private final StringIdSwitch strings;

    private MockMvcIds(PublicIds publicIds, StringIdSwitch strings) {
        this.publicIds = publicIds;
        this.strings = strings;
    }

    /** {@return a configurer that converts each {@link PublicId} with the given keys} */
    public static MockMvcIds with(PublicIds publicIds) {
        return new MockMvcIds(publicIds, new StringIdSwitch(false, List.of()));
    }

    /** {@return a configurer that also acts as {@code snowflake.json.string-ids=true} does with the default names} */
    public MockMvcIds andStringIds() {
        return new MockMvcIds(publicIds, new StringIdSwitch(true, List.of("id", "*Id", "ids", "*Ids")));
    }

    @Override
    public @Nullable RequestPostProcessor beforeMockMvcCreated(
            ConfigurableMockMvcBuilder<?> builder, WebApplicationContext context) {
        List<UnsafeNumbers.Net> nets = new ArrayList<>();
        List<IdModule> modules = new ArrayList<>();
        if (ClassUtils.isPresent("com.fasterxml.jackson.databind.ObjectMapper", null)) {
            modules.add(new Jackson2Module(strings, publicIds));
            nets.add(new Jackson2Net());
        }
        if (ClassUtils.isPresent("tools.jackson.databind.ObjectMapper", null)) {
            modules.add(new Jackson3Module(strings, publicIds));
            nets.add(new Jackson3Net());
        }
        UnsafeNumbers rule = new UnsafeNumbers(UnsafeNumbers.Mode.WARN, true);
        new WebMvcIds(context, new WebIds.Setup(publicIds, true, () -> true, strings, rule, modules, nets))
                .install(context);
        return null;
    }
}

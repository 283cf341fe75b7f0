package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.json.internal.model.IdModule;
import java.util.Collection;
import java.util.List;
import org.springframework.context.ApplicationContext;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** IDs in the bodies of Spring MVC. */
public final class WebMvcBodies extends Bodies {

    public WebMvcBodies(ApplicationContext context) {
        super(context);
    }

    @Override
    public void install(ApplicationContext context, Collection<IdModule> modules) {
        List<HandlerMethod> handlers = context.getBeansOfType(RequestMappingHandlerMapping.class).values().stream()
                .flatMap(mapping -> mapping.getHandlerMethods().values().stream())
                .toList();
        for (RequestMappingHandlerAdapter adapter :
                context.getBeansOfType(RequestMappingHandlerAdapter.class).values()) {
            List<BodyCodec> codecs = adapter.getMessageConverters().stream()
                    .map(each -> new BodyCodec(each, each.getSupportedMediaTypes(), each::canWrite))
                    .toList();
            codecs.forEach(codec -> codec.add(modules));
            check(codecs, handlers);
        }
    }
}

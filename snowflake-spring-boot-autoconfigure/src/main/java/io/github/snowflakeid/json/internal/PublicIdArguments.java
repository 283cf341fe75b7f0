package io.github.snowflakeid.json.internal;

import io.github.snowflakeid.json.PublicId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.web.bind.support.DefaultDataBinderFactory;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.HandlerMethodArgumentResolverComposite;
import org.springframework.web.method.support.ModelAndViewContainer;

/**
 * Gives a {@link PublicId} argument in Spring MVC a binder of its own. On the application's binder, a property editor
 * for {@code Long} would come before any conversion service, and would accept a raw ID.
 */
final class PublicIdArguments implements HandlerMethodArgumentResolver {

    private final HandlerMethodArgumentResolver others;
    private final WebDataBinderFactory binders;

    PublicIdArguments(List<HandlerMethodArgumentResolver> others, ConversionService conversions) {
        this.others = new HandlerMethodArgumentResolverComposite().addResolvers(others);
        this.binders = new DefaultDataBinderFactory(binder -> binder.setConversionService(conversions));
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return new TypeDescriptor(parameter).hasAnnotation(PublicId.class) && others.supportsParameter(parameter);
    }

    @Override
    public @Nullable Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory applicationsBinders)
            throws Exception {
        return others.resolveArgument(parameter, container, request, binders);
    }
}

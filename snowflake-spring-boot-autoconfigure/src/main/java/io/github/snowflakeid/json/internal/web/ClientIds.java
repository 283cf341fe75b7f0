package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.IdForm;
import io.github.snowflakeid.json.internal.model.LongTypes;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** Makes the beans that are HTTP interface clients send public and typed IDs, and refuses what a Feign client cannot send. */
public final class ClientIds implements BeanPostProcessor {
    private final ObjectProvider<PublicIds> publicIds;
    private final MethodInterceptor encoder = this::encode;

    public ClientIds(ObjectProvider<PublicIds> publicIds) {
        this.publicIds = publicIds;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // Another proxy, such as that of @Cacheable, may lie around the client.
        for (Object layer = bean; layer != null; layer = AopProxyUtils.getSingletonTarget(layer)) {
            if (!Proxy.isProxyClass(layer.getClass())) {
                continue;
            }
            if (layer instanceof Advised proxy
                    && Arrays.stream(proxy.getAdvisors()).anyMatch(ClientIds::sendsRequests)) {
                if (proxy.indexOf(encoder) < 0
                        && parametersOf(layer).map(TypeDescriptor::new).anyMatch(ClientIds::isSentAsText)) {
                    proxy.addAdvice(proxy.getAdvisors().length - 1, encoder);
                }
            } else if (Proxy.getInvocationHandler(layer).getClass().getName().matches(".*[fF]eign.*")) {
                parametersOf(layer).forEach(ClientIds::refuseQueryMap);
            }
        }
        return bean;
    }

    private static boolean sendsRequests(Advisor advisor) {
        return advisor.getAdvice().getClass().getName().startsWith(HttpServiceProxyFactory.class.getName());
    }

    private static Stream<MethodParameter> parametersOf(Object client) {
        return Arrays.stream(client.getClass().getInterfaces())
                .flatMap(type -> Arrays.stream(type.getMethods()))
                .flatMap(method -> Arrays.stream(method.getParameters()))
                .map(MethodParameter::forParameter);
    }

    private static boolean isSentAsText(TypeDescriptor parameter) {
        return IdForm.isDeclared(parameter) && !parameter.hasAnnotation(RequestBody.class);
    }

    /** The proxy has no target, so nothing holds an argument to its declared type. */
    private @Nullable Object encode(MethodInvocation call) throws Throwable {
        @Nullable Object[] arguments = call.getArguments();
        for (int i = 0; i < arguments.length && !call.getMethod().isDefault(); i++) {
            TypeDescriptor parameter = new TypeDescriptor(new MethodParameter(call.getMethod(), i));
            if (isSentAsText(parameter)) {
                IdForm id = IdForm.outsideJson(
                        publicIds.getObject(),
                        Declarations.publicId(parameter),
                        parameter.getResolvableType(),
                        call.getMethod().toString());
                Object texts = Objects.requireNonNull(id).write(arguments[i]);
                arguments[i] = parameter.getType() == Optional.class ? Optional.ofNullable(texts) : texts;
            }
        }
        return call.proceed();
    }

    private static void refuseQueryMap(MethodParameter parameter) {
        if (MergedAnnotations.from(parameter.getParameter())
                        .isPresent("org.springframework.cloud.openfeign.SpringQueryMap")
                && Declarations.propertiesOf(parameter.getParameterType()).entrySet().stream()
                        .anyMatch(each ->
                                Declarations.find(parameter.getParameterType(), each.getKey(), PublicId.class) != null
                                        || ValueClasses.isTypedId(LongTypes.leafOf(each.getValue())))) {
            throw new IllegalStateException(Messages.of(
                    "@SpringQueryMap ignores @PublicId and typed IDs, so " + parameter.getExecutable()
                            + " would send the raw ID.",
                    "Pass it as a @RequestParam. " + IdForm.WAY_OUT));
        }
    }
}

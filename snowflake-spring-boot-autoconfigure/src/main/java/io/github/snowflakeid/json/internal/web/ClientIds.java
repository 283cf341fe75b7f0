package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.LongTypes;
import io.github.snowflakeid.json.internal.model.PublicIdProperty;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Optional;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** Makes the beans that are HTTP interface clients send public IDs, and refuses what a Feign client cannot send. */
public final class ClientIds implements BeanPostProcessor {
    private final ObjectProvider<PublicIds> publicIds;

    public ClientIds(ObjectProvider<PublicIds> publicIds) {
        this.publicIds = publicIds;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (Proxy.isProxyClass(bean.getClass())) {
            if (bean instanceof Advised proxy
                    && Arrays.stream(proxy.getAdvisors())
                            .anyMatch(each -> each.getAdvice()
                                    .getClass()
                                    .getName()
                                    .startsWith(HttpServiceProxyFactory.class.getName()))) {
                proxy.addAdvice(proxy.getAdvisors().length - 1, (MethodInterceptor) this::encode);
            } else if (Proxy.getInvocationHandler(bean).getClass().getName().matches(".*[fF]eign.*")) {
                Arrays.stream(bean.getClass().getInterfaces())
                        .flatMap(type -> Arrays.stream(type.getMethods()))
                        .forEach(ClientIds::refuseQueryMap);
            }
        }
        return bean;
    }

    /** The proxy has no target, so nothing holds an argument to its declared type. */
    private @Nullable Object encode(MethodInvocation call) throws Throwable {
        @Nullable Object[] arguments = call.getArguments();
        for (int i = 0; i < arguments.length && !call.getMethod().isDefault(); i++) {
            TypeDescriptor parameter = new TypeDescriptor(new MethodParameter(call.getMethod(), i));
            PublicIdProperty id = PublicIdProperty.of(
                    publicIds.getObject(),
                    Declarations.publicId(parameter),
                    LongTypes.depthOf(parameter.getResolvableType()),
                    call.getMethod().toString());
            if (id != null && !parameter.hasAnnotation(RequestBody.class)) {
                Object texts = id.write(arguments[i]);
                arguments[i] = parameter.getType() == Optional.class ? Optional.ofNullable(texts) : texts;
            }
        }
        return call.proceed();
    }

    private static void refuseQueryMap(Method method) {
        for (Parameter parameter : method.getParameters()) {
            if (MergedAnnotations.from(parameter).isPresent("org.springframework.cloud.openfeign.SpringQueryMap")
                    && Declarations.findAny(parameter.getType(), PublicId.class) != null) {
                throw new IllegalStateException(Messages.of(
                        "@SpringQueryMap ignores @PublicId, so " + method + " would send the raw ID.",
                        "Pass it as a @RequestParam. " + PublicIdProperty.WAY_OUT));
            }
        }
    }
}

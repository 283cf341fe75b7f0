package io.github.snowflakeid.json.internal.openapi;

import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import io.github.snowflakeid.json.internal.model.TypedIds;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.Parameter;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.GlobalOperationCustomizer;
import org.springdoc.core.customizers.ParameterCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.StringUtils;
import org.springframework.web.method.HandlerMethod;

/** Corrects the IDs among the parameters and return values that springdoc describes. */
public final class OpenApiOperations implements ParameterCustomizer, GlobalOperationCustomizer {

    static {
        // Springdoc would otherwise split a typed ID in a @ParameterObject into its component.
        SpringDocUtils.getConfig().addSimpleTypePredicateForParameterObject(type -> TypedIds.of(type) != null);
    }

    private final StringIdSwitch stringIds;

    public OpenApiOperations(StringIdSwitch stringIds) {
        this.stringIds = stringIds;
    }

    @Override
    public @Nullable Parameter customize(@Nullable Parameter parameter, MethodParameter declared) {
        if (parameter != null && parameter.getSchema() != null) {
            IdSchema.declaredBy(MergedAnnotations.from(declared.getParameterAnnotations()))
                    .or(() -> switched(parameter, declared) ? Optional.of(IdSchema.DECIMAL) : Optional.empty())
                    .ifPresent(form -> parameter.setSchema(form.applyTo(parameter.getSchema())));
        }
        return parameter;
    }

    @Override
    public Operation customize(Operation operation, HandlerMethod handler) {
        if (operation.getResponses() != null) {
            IdSchema.declaredBy(MergedAnnotations.from(handler.getMethod(), SearchStrategy.TYPE_HIERARCHY))
                    .ifPresent(form -> operation.getResponses().forEach((status, response) -> {
                        if (status.startsWith("2") && response.getContent() != null) {
                            response.getContent().values().stream()
                                    .filter(body -> body.getSchema() != null)
                                    .forEach(body -> body.setSchema(form.applyTo(body.getSchema())));
                        }
                    }));
        }
        return operation;
    }

    /** The name in the request counts as well as the one in Java. A nested parameter's name is a path with dots. */
    private boolean switched(Parameter parameter, MethodParameter declared) {
        Schema<?> schema = parameter.getSchema();
        Schema<?> item = schema.getItems() == null ? schema : schema.getItems();
        return "int64".equals(item.getFormat())
                && Stream.of(parameter.getName(), declared.getParameterName())
                        .anyMatch(name -> name != null && stringIds.covers(StringUtils.unqualify(name), false));
    }
}

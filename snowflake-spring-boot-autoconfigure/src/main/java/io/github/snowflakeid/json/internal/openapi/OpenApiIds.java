package io.github.snowflakeid.json.internal.openapi;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Module;
import io.github.snowflakeid.json.internal.model.DeclaredProperty;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.Parameter;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.GlobalOperationCustomizer;
import org.springdoc.core.customizers.ParameterCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.beans.BeanUtils;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.StringUtils;
import org.springframework.web.method.HandlerMethod;

/** Corrects the IDs among the classes, parameters and return values that springdoc describes. */
public final class OpenApiIds implements ModelConverter, ParameterCustomizer, GlobalOperationCustomizer {

    static {
        // Springdoc would otherwise split a typed ID in a @ParameterObject into its component.
        SpringDocUtils.getConfig().addSimpleTypePredicateForParameterObject(type -> ValueClasses.isTypedId(type));
    }

    private final StringIdSwitch stringIds;

    public OpenApiIds(StringIdSwitch stringIds) {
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

    /** It corrects whole classes, because a converter is not told a property's Java name. */
    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        if (!chain.hasNext()) {
            return null;
        }
        JavaType declared = Json.mapper().constructType(type.getType() == null ? Object.class : type.getType());
        if (ValueClasses.isTypedId(declared.getRawClass())) {
            AnnotatedType number = new AnnotatedType();
            BeanUtils.copyProperties(type, number);
            return IdSchema.declaredBy(MergedAnnotations.from(declared.getRawClass()))
                    .orElseThrow()
                    .applyTo(chain.next().resolve(number.type(Long.class), context, chain));
        }
        Schema<?> resolved = chain.next().resolve(type, context, chain);
        if (resolved == null) {
            return null;
        }
        if (resolved.get$ref() != null) {
            String name = resolved.get$ref().replace(Components.COMPONENTS_SCHEMAS_REF, "");
            correct(context.getDefinedModels().get(name), declared);
            return resolved;
        }
        correct(resolved, declared);
        // A wrapper with @JsonValue is written as the ID inside it.
        return IdSchema.declaredBy(annotationsOf(introspect(declared).findJsonValueAccessor()))
                .<Schema<?>>map(form -> form.applyTo(resolved))
                .orElse(resolved);
    }

    /** Springdoc reads classes with Jackson 2, also on Boot 4. */
    private static BeanDescription introspect(JavaType type) {
        return Json.mapper().getSerializationConfig().introspect(type);
    }

    private void correct(@Nullable Schema<?> model, JavaType type) {
        if (model != null && model.getAllOf() != null) {
            model.getAllOf().forEach(part -> correct(part, type));
        }
        if (model == null || model.getProperties() == null) {
            return;
        }
        List<BeanPropertyDefinition> properties = introspect(type).findProperties();
        model.getProperties()
                .replaceAll((name, schema) -> named(name, properties)
                        .flatMap(this::formOf)
                        .<Schema<?>>map(form -> form.applyTo(schema))
                        .orElse(schema));
    }

    /** An application may give springdoc a naming strategy, which changes only case and separators. */
    private static Optional<BeanPropertyDefinition> named(String name, List<BeanPropertyDefinition> properties) {
        return properties.stream()
                .filter(property -> documentedName(property).equals(name))
                .findFirst()
                .or(() -> properties.stream()
                        .filter(property -> letters(property.getName()).equals(letters(name)))
                        .findFirst());
    }

    private static String documentedName(BeanPropertyDefinition property) {
        return annotationsOf(property.getPrimaryMember())
                .get(io.swagger.v3.oas.annotations.media.Schema.class)
                .getValue("name", String.class)
                .filter(name -> !name.isEmpty())
                .orElse(property.getName());
    }

    private static String letters(String name) {
        return name.replaceAll("[-_.]", "").toLowerCase(Locale.ROOT);
    }

    private Optional<IdSchema> formOf(BeanPropertyDefinition property) {
        AnnotatedMember member = property.getPrimaryMember();
        MergedAnnotations annotations = annotationsOf(member);
        boolean switched = member != null
                && Jackson2Module.declare(member).isString(stringIds)
                && annotations.stream().noneMatch(each -> DeclaredProperty.namesSerializer(each.synthesize()));
        return IdSchema.declaredBy(annotations).or(() -> switched ? Optional.of(IdSchema.DECIMAL) : Optional.empty());
    }

    /** Jackson has merged those of the field, the accessors and the constructor's parameter. */
    @SuppressWarnings("deprecation")
    private static MergedAnnotations annotationsOf(@Nullable AnnotatedMember member) {
        List<Annotation> all = new ArrayList<>();
        if (member != null && member.getAllAnnotations() != null) {
            member.getAllAnnotations().annotations().forEach(all::add);
        }
        return MergedAnnotations.from(all.toArray(Annotation[]::new));
    }
}

package io.github.snowflakeid.json.internal.openapi;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import io.github.snowflakeid.json.internal.jackson2.Jackson2Module;
import io.github.snowflakeid.json.internal.model.DeclaredProperty;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import io.github.snowflakeid.json.internal.model.TypedIds;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.annotation.MergedAnnotations;

/**
 * Corrects the ID properties of each class that springdoc describes. It works on whole classes, because a converter is
 * not told a property's Java name. Springdoc reads classes with Jackson 2, also on Boot 4.
 */
public final class OpenApiModels implements ModelConverter {

    private final StringIdSwitch stringIds;

    public OpenApiModels(StringIdSwitch stringIds) {
        this.stringIds = stringIds;
    }

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Class<?> raw = type.getType() == null
                ? Object.class
                : Json.mapper().constructType(type.getType()).getRawClass();
        if (TypedIds.of(raw) != null && chain.hasNext()) {
            AnnotatedType number = new AnnotatedType();
            BeanUtils.copyProperties(type, number);
            return IdSchema.declaredBy(MergedAnnotations.from(raw))
                    .orElseThrow()
                    .applyTo(chain.next().resolve(number.type(Long.class), context, chain));
        }
        Schema<?> resolved = chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
        if (resolved == null || type.getType() == null) {
            return resolved;
        }
        JavaType declared = Json.mapper().constructType(type.getType());
        String reference = resolved.get$ref();
        Schema<?> model = reference == null
                ? resolved
                : context.getDefinedModels().get(reference.replace(Components.COMPONENTS_SCHEMAS_REF, ""));
        if (model != null) {
            correct(model, declared);
        }
        return reference == null
                ? wrappedBy(declared)
                        .<Schema<?>>map(form -> form.applyTo(resolved))
                        .orElse(resolved)
                : resolved;
    }

    /** A wrapper with {@code @JsonValue} is written as the ID inside it. */
    private static Optional<IdSchema> wrappedBy(JavaType type) {
        return IdSchema.declaredBy(annotationsOf(introspect(type).findJsonValueAccessor()));
    }

    private static BeanDescription introspect(JavaType type) {
        return Json.mapper().getSerializationConfig().introspect(type);
    }

    private void correct(Schema<?> model, JavaType type) {
        if (model.getAllOf() != null) {
            model.getAllOf().forEach(part -> correct(part, type));
        }
        if (model.getProperties() == null) {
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

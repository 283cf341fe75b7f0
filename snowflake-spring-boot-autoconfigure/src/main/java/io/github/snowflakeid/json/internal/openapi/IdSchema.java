package io.github.snowflakeid.json.internal.openapi;

import io.github.snowflakeid.internal.PublicIdCipher;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotations;

/** How an OpenAPI document describes the text of an ID. */
record IdSchema(String pattern, String example) {

    static final IdSchema DECIMAL = new IdSchema("^-?[0-9]+$", "653247040368672768");

    /** The form that one of our annotations asks for. */
    static Optional<IdSchema> declaredBy(MergedAnnotations annotations) {
        if (annotations.isPresent(PublicId.class)) {
            String prefix = annotations.get(PublicId.class).getString("value");
            PublicIdCipher.requirePrefix(prefix);
            return Optional.of(new IdSchema("^" + prefix + "_[0-9A-Za-z]{22}$", prefix + "_4kQ7mZ2xVb9TnR1cYw8LpD"));
        }
        return annotations.isPresent(JsonStringId.class) ? Optional.of(DECIMAL) : Optional.empty();
    }

    /** Returns the schema with this text in place of its integer, which may be an item or a map's value. */
    Schema<?> applyTo(Schema<?> schema) {
        if (schema.getItems() != null) {
            schema.setItems(applyTo(schema.getItems()));
        } else if (schema.getAdditionalProperties() instanceof Schema<?> values) {
            schema.setAdditionalProperties(applyTo(values));
        } else if (hasType(schema, "integer") || "int64".equals(schema.getFormat())) {
            return inPlaceOf(schema);
        }
        return schema;
    }

    /** A new schema is needed, because an integer's schema turns its example back into a number. */
    private Schema<?> inPlaceOf(Schema<?> number) {
        StringSchema text = new StringSchema();
        text.setSpecVersion(number.getSpecVersion());
        text.setName(number.getName());
        text.setTitle(number.getTitle());
        text.setDescription(number.getDescription());
        text.setDeprecated(number.getDeprecated());
        text.setReadOnly(number.getReadOnly());
        text.setWriteOnly(number.getWriteOnly());
        text.setNullable(number.getNullable());
        text.setExtensions(number.getExtensions());
        text.setXml(number.getXml());
        if (hasType(number, "null")) {
            text.addType("null");
        }
        text.setPattern(pattern);
        text.setExample(fits(number.getExample()) ? number.getExample().toString() : example);
        if (fits(number.getDefault())) {
            text.setDefault(number.getDefault().toString());
        }
        List<?> allowed = number.getEnum();
        if (allowed != null && allowed.stream().allMatch(this::fits)) {
            text.setEnum(allowed.stream().map(Object::toString).toList());
        }
        return text;
    }

    private boolean fits(@Nullable Object value) {
        return value != null && value.toString().matches(pattern);
    }

    /** OpenAPI 3.0 has one type, and 3.1 a set of them. */
    private static boolean hasType(Schema<?> schema, String type) {
        Set<String> types = schema.getTypes();
        return type.equals(schema.getType()) || (types != null && types.contains(type));
    }
}

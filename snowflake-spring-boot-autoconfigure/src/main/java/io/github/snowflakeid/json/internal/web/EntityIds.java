package io.github.snowflakeid.json.internal.web;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.IdForm;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConditionalGenericConverter;
import org.springframework.data.mapping.PersistentProperty;
import org.springframework.data.repository.support.Repositories;
import org.springframework.util.function.SingletonSupplier;

/**
 * Spring Data converts between an entity and its raw key, as for {@code @PathVariable("id") Purchase purchase}. This
 * converter comes before that one, and uses the key's declared text. An application's converter for that entity wins.
 */
final class EntityIds implements ConditionalGenericConverter {
    private final SingletonSupplier<Repositories> repositories;
    private final ConversionService conversions;
    private final PublicIds publicIds;

    EntityIds(ListableBeanFactory beans, ConversionService conversions, PublicIds publicIds) {
        this.repositories = SingletonSupplier.of(() -> new Repositories(beans));
        this.conversions = conversions;
        this.publicIds = publicIds;
    }

    @Override
    public Set<ConvertiblePair> getConvertibleTypes() {
        return Set.of(new ConvertiblePair(String.class, Object.class), new ConvertiblePair(Object.class, String.class));
    }

    @Override
    public boolean matches(TypeDescriptor sourceType, TypeDescriptor targetType) {
        return keyOf((sourceType.getType() == String.class ? targetType : sourceType).getType()) != null;
    }

    @Override
    public @Nullable Object convert(@Nullable Object source, TypeDescriptor sourceType, TypeDescriptor targetType) {
        if (source == null || "".equals(source)) {
            return null;
        }
        Class<?> entity = (source instanceof String ? targetType : sourceType).getType();
        Key key = Objects.requireNonNull(keyOf(entity));
        return source instanceof String
                ? conversions.convert(PublicIdConversions.read(key.id, source, key.type), entity)
                : key.id.write(
                        repositories.obtain().getEntityInformationFor(entity).getId(source));
    }

    private @Nullable Key keyOf(Class<?> entity) {
        if ((Declarations.findAny(entity, PublicId.class) == null
                        && Declarations.findAny(entity, JsonStringId.class) == null)
                || !repositories.obtain().hasRepositoryFor(entity)) {
            return null;
        }
        PersistentProperty<?> key =
                repositories.obtain().getPersistentEntity(entity).getIdProperty();
        if (key == null) {
            return null;
        }
        Class<?> type =
                repositories.obtain().getRequiredRepositoryInformation(entity).getIdType();
        IdForm id = IdForm.outsideJson(
                publicIds,
                Declarations.find(entity, key.getName(), PublicId.class),
                ResolvableType.forClass(type),
                entity.getName() + "." + key.getName());
        return id != null && type != String.class && conversions.canConvert(type, entity) ? new Key(id, type) : null;
    }

    private record Key(IdForm id, Class<?> type) {}
}

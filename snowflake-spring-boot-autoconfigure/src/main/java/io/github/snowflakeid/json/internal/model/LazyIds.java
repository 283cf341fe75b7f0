package io.github.snowflakeid.json.internal.model;

import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.JsonStringId;
import jakarta.persistence.Id;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.util.List;
import org.hibernate.Hibernate;
import org.jspecify.annotations.Nullable;

/**
 * Jackson's Hibernate module writes the key of an entity that is not loaded as a bare number or in a map, where no
 * annotation applies. This gives that key the form that the entity declares.
 */
public record LazyIds(IdForm form) {

    /** Null unless the serializer is that module's, and the entity behind the proxy declares a form for its key. */
    public static @Nullable LazyIds of(Class<?> proxy, Object serializer, PublicIds ids, StringIdSwitch strings) {
        if (!serializer.getClass().getSimpleName().matches("Hibernate\\d*ProxySerializer")) {
            return null;
        }
        List<Member> keys = Declarations.membersOf(proxy).stream()
                .filter(member -> ((AnnotatedElement) member).isAnnotationPresent(Id.class))
                .toList();
        if (keys.size() != 1) {
            return null;
        }
        String name = Declarations.propertyOf(keys.get(0), -1);
        DeclaredProperty key = new DeclaredProperty(keys.get(0), -1, type -> Declarations.find(proxy, name, type), 0);
        IdForm hidden = key.publicId(ids);
        if (hidden != null) {
            return new LazyIds(hidden);
        }
        return key.isString(strings) || key.annotations().apply(JsonStringId.class) != null
                ? new LazyIds(IdForm.DIGITS)
                : null;
    }

    public boolean isLoaded(Object proxy) {
        return Hibernate.isInitialized(proxy);
    }

    /** Replaces the key's digits. An application's own serializer of {@code Long} may have made them a text. */
    public String replace(String text) {
        return text.matches("\\d+") ? String.valueOf(form.write(Long.valueOf(text))) : text;
    }
}

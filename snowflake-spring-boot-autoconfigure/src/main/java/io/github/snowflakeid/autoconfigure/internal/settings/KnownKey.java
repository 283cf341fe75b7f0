package io.github.snowflakeid.autoconfigure.internal.settings;

import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * One of our keys, as derived from the properties records.
 *
 * @param name the part after {@code snowflake.}, with {@code *} for a map's entry
 * @param closedGroup the start that it shares only with other keys of ours, such as {@code layout.}; or empty
 * @param list whether an index may follow the name
 * @param mistakenAs the keys that people write in its place
 */
public record KnownKey(String name, String closedGroup, boolean list, boolean secret, List<String> mistakenAs) {

    public static final String PREFIX = "snowflake.";

    /** The names of all {@link OwnProperties} records. It loads none of them. */
    public static List<String> records(@Nullable ClassLoader loader) {
        return ImportCandidates.load(OwnProperties.class, loader).getCandidates();
    }

    public static List<KnownKey> all(@Nullable ClassLoader loader) {
        return records(loader).stream()
                .flatMap(record -> of(record, loader).stream())
                .toList();
    }

    static List<KnownKey> of(String record, @Nullable ClassLoader loader) {
        Class<?> type = ClassUtils.resolveClassName(record, loader);
        String group = (type.getAnnotation(ConfigurationProperties.class).value() + ".").substring(PREFIX.length());
        List<KnownKey> keys = new ArrayList<>();
        collect(type, group, type.isAnnotationPresent(SharedPrefix.class) ? "" : group, keys);
        return keys;
    }

    private static void collect(Class<?> record, String group, String closedGroup, List<KnownKey> keys) {
        for (Parameter component : record.getDeclaredConstructors()[0].getParameters()) {
            String word = DataObjectPropertyName.toDashedForm(component.getName());
            String name = group + word;
            boolean map = component.getType() == Map.class;
            Class<?> type = map
                    ? ResolvableType.forType(component.getParameterizedType())
                            .getGeneric(1)
                            .toClass()
                    : component.getType();
            String path = map ? name + ".*" : name;
            if (type.isRecord()) {
                collect(type, path + ".", closedGroup.isEmpty() ? name + "." : closedGroup, keys);
            } else {
                KeyTraits traits = component.getAnnotation(KeyTraits.class);
                keys.add(new KnownKey(
                        path,
                        closedGroup,
                        type == List.class,
                        traits != null && traits.secret(),
                        path.contains("*") ? List.of() : mistakenAs(word, traits)));
            }
        }
    }

    /** People leave out a key's group, and write {@code snowflake.epoch} for {@code snowflake.layout.epoch}. */
    private static List<String> mistakenAs(String lastWord, @Nullable KeyTraits traits) {
        List<String> keys = new ArrayList<>(traits == null ? List.of() : List.of(traits.mistakenAs()));
        if (traits == null || !traits.commonWord()) {
            keys.add(lastWord);
        }
        return keys;
    }

    /** This key, with the name that the typed key has in the place of {@code *}. */
    KnownKey forEntryOf(String typed) {
        int at = List.of(name.split("\\.", -1)).indexOf("*");
        String[] words = typed.replace("]", "").split("[.\\[]", -1);
        return at < 0 || at >= words.length
                ? this
                : new KnownKey(name.replace("*", words[at]), closedGroup, list, secret, mistakenAs);
    }
}

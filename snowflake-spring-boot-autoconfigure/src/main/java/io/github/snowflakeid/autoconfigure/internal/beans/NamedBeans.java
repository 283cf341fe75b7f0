package io.github.snowflakeid.autoconfigure.internal.beans;

import io.github.snowflakeid.autoconfigure.internal.settings.KnownKey;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * The beans of the entries under one key, such as {@code snowflake.generators}. Each is injected by its entry's name as
 * a qualifier.
 *
 * @param group the part of the key after {@code snowflake.}
 */
public record NamedBeans(String group) {

    private static final String OF_A_KUBERNETES_SERVICE = ".*\\.(service\\.(host|port.*)|port(\\[.*)?)";

    public Set<String> names(Environment environment) {
        ConfigurationPropertyName parent = ConfigurationPropertyName.of(key());
        Set<String> names = new TreeSet<>();
        Set<String> ofVariables = new TreeSet<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource listed) {
                boolean variables = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
                listed.stream()
                        .filter(parent::isAncestorOf)
                        .filter(key -> !variables || !key.toString().matches(OF_A_KUBERNETES_SERVICE))
                        .forEach(key -> (variables ? ofVariables : names)
                                .add(key.getElement(2, ConfigurationPropertyName.Form.ORIGINAL)));
            }
        }
        // A variable cannot spell "order-no", and Boot binds its "orderno" to that entry.
        names.forEach(name -> ofVariables.remove(name.toLowerCase(Locale.ROOT).replaceAll("[-_]", "")));
        names.addAll(ofVariables);
        for (String name : names) {
            if (!name.matches("[A-Za-z][A-Za-z0-9_-]{0,31}") || name.equalsIgnoreCase(Generators.DEFAULT)) {
                throw new SettingException(
                        Messages.quote(name) + " is not a valid name under " + key() + ".",
                        "Use up to 32 letters, digits, '_' and '-', starting with a letter, and not 'default'.");
            }
        }
        return names;
    }

    public String beanName(String name) {
        return key() + "." + name;
    }

    /** Defines a bean that the factory bean's method makes from the entry's name. It is never lazy. */
    public static RootBeanDefinition definition(String name, Class<?> type, String factoryBean, String method) {
        RootBeanDefinition bean = new RootBeanDefinition();
        bean.setTargetType(type);
        bean.setFactoryBeanName(factoryBean);
        bean.setUniqueFactoryMethodName(method);
        bean.getConstructorArgumentValues().addIndexedArgumentValue(0, name);
        bean.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
        bean.setDependsOn(factoryBean);
        bean.setLazyInit(false);
        return bean;
    }

    /** The bean name of each bean of a type. An entry's bean goes by its key, any other by its bean name. */
    public Map<String, String> beanNames(ListableBeanFactory beans, Class<?> type) {
        String prefix = beanName("");
        Map<String, String> names = new TreeMap<>();
        for (String bean : BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type)) {
            boolean named = bean.startsWith(prefix);
            String name = named ? bean.substring(prefix.length()) : bean;
            if (named || !names.containsKey(name)) {
                names.put(name, bean);
            }
        }
        return names;
    }

    /** Ahead-of-time processing fixes the beans, and settings that name other entries must not be ignored. */
    public void requireSameNames(Environment environment, ListableBeanFactory beans, Class<?> type) {
        Set<String> defined = Stream.of(beans.getBeanNamesForType(type, false, false))
                .filter(bean -> bean.startsWith(beanName("")))
                .map(bean -> bean.substring(beanName("").length()))
                .collect(Collectors.toCollection(TreeSet::new));
        Set<String> configured = names(environment);
        if (!configured.containsAll(defined)
                || !configured.stream().map(this::beanName).allMatch(beans::containsBean)) {
            throw new SettingException(
                    key() + " names " + configured + ", but the application was processed with " + defined + ".",
                    "Give the same names when it is built ahead of time and when it runs. Their settings may differ.");
        }
    }

    /** Makes an error say which entry it is about. */
    public SettingException about(String name, SettingException e) {
        return new SettingException(
                        beanName(name) + " cannot start. " + e.problem(),
                        e.fix() + " Its own settings are under " + beanName(name) + ".")
                .because(e);
    }

    private String key() {
        return KnownKey.PREFIX + group;
    }
}

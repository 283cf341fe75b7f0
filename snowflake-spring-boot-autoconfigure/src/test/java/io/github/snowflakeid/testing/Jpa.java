package io.github.snowflakeid.testing;

import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** Hibernate on a schema that the test has made itself. */
public final class Jpa {

    private Jpa() {}

    public static LocalContainerEntityManagerFactoryBean factory(
            DataSource database, Map<String, ?> settings, Class<?>... entities) {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(database);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(
                Stream.of(entities).map(Class::getName).toArray(String[]::new)));
        factory.setJpaPropertyMap(settings);
        return factory;
    }
}

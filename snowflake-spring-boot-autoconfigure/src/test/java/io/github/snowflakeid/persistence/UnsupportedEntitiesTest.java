package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Contexts;
import jakarta.persistence.Entity;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.jpa.mapping.JpaMetamodelMappingContext;
import org.springframework.data.redis.core.mapping.RedisMappingContext;

class UnsupportedEntitiesTest {

    @TempDir
    Path directory;

    record Cart(@Id @SnowflakeId Long id) {}

    record Visit(@Id String id, List<Cart> carts) {}

    record Plain(@Id Long id, Object anything) {}

    @Entity(name = "Account")
    static class Account {
        @jakarta.persistence.Id
        @SnowflakeId
        Long id;
    }

    @ParameterizedTest
    @ValueSource(classes = {Cart.class, Visit.class})
    void anAnnotatedRedisEntityOrChildStopsStartUp(Class<?> entity) {
        withRedis(entity)
                .run(context -> Contexts.assertFailure(context)
                        .contains(Cart.class.getName() + ".id", "RedisMappingContext", "IdGenerator.nextId()"));
    }

    @Test
    void anEntityWithNoAnnotationIsLeftAlone() {
        withRedis(Plain.class).run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void anEntityThatJdbcMapsTooIsAccepted() {
        JdbcMappingContext jdbc = new JdbcMappingContext();
        jdbc.setInitialEntitySet(Set.of(Cart.class));

        withRedis(Visit.class)
                .withBean(JdbcMappingContext.class, () -> jdbc)
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void jpaExcusesItsOwnEntitiesAndNoOthers() {
        try (SessionFactory factory = new Configuration()
                .addAnnotatedClass(Account.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:")
                .buildSessionFactory()) {
            JpaMetamodelMappingContext jpa = new JpaMetamodelMappingContext(Set.of(factory.getMetamodel()));

            withRedis(Account.class)
                    .withBean(JpaMetamodelMappingContext.class, () -> jpa)
                    .run(context -> assertThat(context).hasNotFailed());
            withRedis(Cart.class)
                    .withBean(JpaMetamodelMappingContext.class, () -> jpa)
                    .run(context -> Contexts.assertFailure(context).contains("would be ignored"));
        }
    }

    private ApplicationContextRunner withRedis(Class<?> entity) {
        RedisMappingContext redis = new RedisMappingContext();
        redis.setInitialEntitySet(Set.of(entity));
        return Contexts.runner(directory).withBean(RedisMappingContext.class, () -> redis);
    }
}

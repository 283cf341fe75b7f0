package io.github.snowflakeid.persistence;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.persistence.internal.hibernate.HibernateColumnGenerator;
import io.github.snowflakeid.persistence.internal.hibernate.HibernateKeyGenerator;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.ValueGenerationType;

/**
 * Gives an entity's key a Snowflake ID when the entity is first saved, from the application's {@link IdGenerator}. Put
 * it beside {@code @Id}, in place of {@code @GeneratedValue}, or on a part of a composite key. On a column that is no
 * key, it fills that column on insert and never on update. Works with Hibernate, MyBatis, and Spring Data JDBC, R2DBC and
 * MongoDB, on {@code Long}, {@code long}, {@code String} and a record of one {@code long}.
 *
 * <pre>
 * &#64;Id &#64;SnowflakeId Long id;
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
@IdGeneratorType(HibernateKeyGenerator.class)
@ValueGenerationType(generatedBy = HibernateColumnGenerator.class)
public @interface SnowflakeId {

    /**
     * {@return whether Hibernate keeps a key that is already set} It suits imports. The price is that saving a stale
     * copy of a deleted row inserts that row again.
     *
     * <p>On a member that a series fills, in any persistence layer, it admits a new entity that brings its own number,
     * and an update that changes the number. The series then cannot prevent a gap or a repeat.
     */
    boolean allowAssigned() default false;

    /**
     * {@return the text form of a {@code String} key} {@link IdFormat#BASE62} is refused, because a case-insensitive
     * column would see duplicates.
     */
    IdFormat format() default IdFormat.DECIMAL;

    /**
     * {@return the name of a generator under {@code snowflake.generators}, or of an {@link IdGenerator} bean} If it is
     * empty, the default generator is used. Two generators can issue equal IDs, so one column takes one generator.
     *
     * <p>It may also name a counter under {@code snowflake.counters}. A {@code String} then gets the counter's text and
     * takes no {@link #format}. A number gets the counter's number, never 0, and is refused if the counter resets.
     *
     * <p>It may likewise name a series under {@code snowflake.series}, except with MongoDB and R2DBC. The member is then
     * the library's: a rollback unsets it, a new entity must leave it unset, and a stored entity keeps its number.
     */
    String generator() default "";
}

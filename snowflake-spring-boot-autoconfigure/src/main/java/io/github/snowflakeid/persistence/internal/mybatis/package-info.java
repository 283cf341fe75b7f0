/** The adapters for MyBatis and MyBatis-Plus. Not API. */
@NullMarked
package io.github.snowflakeid.persistence.internal.mybatis;

import org.jspecify.annotations.NullMarked;

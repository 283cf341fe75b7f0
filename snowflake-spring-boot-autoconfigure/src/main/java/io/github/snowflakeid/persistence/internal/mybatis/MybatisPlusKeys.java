package io.github.snowflakeid.persistence.internal.mybatis;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.logging.LogFactory;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Serves MyBatis-Plus's {@code IdType.ASSIGN_ID}. */
public final class MybatisPlusKeys implements IdentifierGenerator {

    /** MyBatis-Plus never assigns a primitive key. */
    private static final Set<Class<?>> NARROW =
            Set.of(Integer.class, Short.class, Byte.class, Float.class, Double.class);

    private final SingletonSupplier<Supplier<Object>> ids;

    public MybatisPlusKeys(KeySources sources) {
        ids = SingletonSupplier.of(() -> sources.of(new KeyType("a key of MyBatis-Plus", "", null)));
    }

    /** Finds misuse in the tables that the configuration knows by now. */
    @SuppressWarnings("deprecation") // Nothing else tells which factory a table belongs to.
    static void check(Configuration configuration) {
        boolean ours =
                GlobalConfigUtils.getGlobalConfig(configuration).getIdentifierGenerator() instanceof MybatisPlusKeys;
        for (TableInfo table : TableInfoHelper.getTableInfos()) {
            if (configuration.equals(table.getConfiguration()) && table.havePK()) {
                refuseAuto(table);
                // An application that only reads such a table works, so it must still start.
                if (ours && isNarrow(table)) {
                    LogFactory.getLog(MybatisPlusKeys.class)
                            .error("Inserts will be refused. " + narrow(table).getMessage());
                }
            }
        }
    }

    @Override
    public Long nextId(@Nullable Object entity) {
        TableInfo table = entity == null ? null : TableInfoHelper.getTableInfo(entity.getClass());
        if (table != null && table.havePK() && isNarrow(table)) {
            throw narrow(table);
        }
        return (Long) ids.obtain().get();
    }

    private static void refuseAuto(TableInfo table) {
        if (table.getIdType() == IdType.AUTO
                && MybatisKeyInterceptor.isAnnotated(table.getEntityType(), table.getKeyProperty())) {
            throw KeyType.misuse(
                    keyOf(table), "has IdType.AUTO, which leaves the key to the database", "Use IdType.INPUT.");
        }
    }

    private static boolean isNarrow(TableInfo table) {
        return table.getIdType() == IdType.ASSIGN_ID && NARROW.contains(table.getKeyType());
    }

    private static SettingException narrow(TableInfo table) {
        return new SettingException(
                keyOf(table) + " has IdType.ASSIGN_ID, but its type "
                        + table.getKeyType().getSimpleName() + " would cut the IDs short, so that they repeat.",
                "Make the key a Long or String. If it should get no Snowflake ID, give it IdType.AUTO or"
                        + " IdType.INPUT.");
    }

    private static String keyOf(TableInfo table) {
        return table.getEntityType().getName() + "." + table.getKeyProperty();
    }
}

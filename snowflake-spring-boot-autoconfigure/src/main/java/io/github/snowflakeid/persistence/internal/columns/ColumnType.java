package io.github.snowflakeid.persistence.internal.columns;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.persistence.internal.columns.MappedSchema.IdColumn;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column's type as the database reports it: whether the IDs fit, and how to widen it. */
public record ColumnType(
        IdColumn column,
        String database,
        int code,
        String name,
        int precision,
        int scale,
        boolean required,
        boolean autoIncrement) {

    /** Asks for no row, so that the size of the table does not matter. */
    public static ColumnType read(Connection connection, IdColumn column, int timeoutSeconds) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            // H2 keeps a statement's time-out for the whole connection, which goes back to the application's pool.
            int usual = statement.getQueryTimeout();
            statement.setQueryTimeout(timeoutSeconds);
            try (ResultSet none =
                    statement.executeQuery("SELECT " + column.name() + " FROM " + column.table() + " WHERE 1=0")) {
                ResultSetMetaData type = none.getMetaData();
                return new ColumnType(
                        column,
                        connection.getMetaData().getDatabaseProductName(),
                        type.getColumnType(1),
                        type.getColumnTypeName(1),
                        type.getPrecision(1),
                        type.getScale(1),
                        type.isNullable(1) == ResultSetMetaData.columnNoNulls,
                        type.isAutoIncrement(1));
            } finally {
                statement.setQueryTimeout(usual);
            }
        } finally {
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
        }
    }

    /** Judges by the layout's last ID. With no layout, numbers pass and text must hold any ID. */
    public boolean isTooNarrow(@Nullable IdLayout layout) {
        if (database.equals("SQLite")) {
            // Its integers all have 64 bits, and it ignores lengths.
            return false;
        }
        long last = layout == null
                ? Long.MAX_VALUE
                : layout.maxIdAt(layout.exhaustedAt().minusMillis(1));
        if (isText()) {
            return precision > 0 && precision < length(last);
        }
        if (layout == null) {
            return false;
        }
        if (isDecimal()) {
            return precision > 0 && precision - scale < Long.toString(last).length();
        }
        return last >>> exactBits() != 0;
    }

    /** The type as a user would write it. */
    public String describe() {
        return isText() || isDecimal() ? name + "(" + precision + (scale > 0 ? "," + scale : "") + ")" : name;
    }

    public String widening() {
        String alter = "ALTER TABLE " + column.table();
        String type = isText() ? "VARCHAR(" + length(Long.MAX_VALUE) + ")" : "BIGINT";
        String restated = column.name() + " " + type + (required ? " NOT NULL" : "");
        return switch (database) {
            case "MySQL", "MariaDB" -> alter + " MODIFY " + restated + (autoIncrement ? " AUTO_INCREMENT" : "");
            case "Microsoft SQL Server" -> alter + " ALTER COLUMN " + restated;
            case "Oracle" -> alter + " MODIFY " + column.name() + " " + (isText() ? type : "NUMBER(19)");
            default -> alter + " ALTER COLUMN " + column.name() + " SET DATA TYPE " + type;
        };
    }

    private int exactBits() {
        int unsigned = name.endsWith("UNSIGNED") ? 1 : 0;
        return switch (code) {
            case Types.TINYINT -> 7 + unsigned;
            case Types.SMALLINT -> 15 + unsigned;
            case Types.INTEGER -> 31 + unsigned;
            // MariaDB's driver reports an unsigned INT as a BIGINT.
            case Types.BIGINT -> unsigned == 1 && name.startsWith("INT") ? 32 : 63;
            case Types.REAL -> 24;
            case Types.FLOAT, Types.DOUBLE -> 53;
            default -> 63;
        };
    }

    private int length(long id) {
        return Objects.requireNonNullElse(column.key().format(), IdFormat.DECIMAL)
                .format(id)
                .length();
    }

    private boolean isDecimal() {
        return code == Types.DECIMAL || code == Types.NUMERIC;
    }

    private boolean isText() {
        return code == Types.CHAR || code == Types.VARCHAR || code == Types.NCHAR || code == Types.NVARCHAR;
    }
}

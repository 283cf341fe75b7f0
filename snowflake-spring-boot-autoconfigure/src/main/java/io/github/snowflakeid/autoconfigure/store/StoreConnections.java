package io.github.snowflakeid.autoconfigure.store;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.springframework.util.ClassUtils;

/** Turns the application's {@code DataSource} into the jdbc store's, and closes what that opened. */
final class StoreConnections {

    private final List<AutoCloseable> opened = new CopyOnWriteArrayList<>();

    /** Opens no connection. No signature here may name {@link Borrower}, since that class needs optional libraries. */
    DataSource from(DataSource application) {
        if (!has("com.zaxxer.hikari.HikariDataSource")
                || !has("org.springframework.jdbc.datasource.AbstractDataSource")) {
            return application;
        }
        Borrower borrower = new Borrower(application);
        opened.add(borrower);
        return borrower;
    }

    void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    private static boolean has(String type) {
        return ClassUtils.isPresent(type, StoreConnections.class.getClassLoader());
    }
}

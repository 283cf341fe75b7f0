package com.example;

import io.github.snowflakeid.series.NumberSeries;
import java.time.LocalDate;
import org.springframework.beans.factory.annotation.Qualifier;

record Invoices(@Qualifier("invoice") NumberSeries series) {
    /** Call it in the transaction that writes the invoice. */
    String nextNumber(String tenant, LocalDate date) {
        return series.scope(tenant).on(date).nextText();
    }
}

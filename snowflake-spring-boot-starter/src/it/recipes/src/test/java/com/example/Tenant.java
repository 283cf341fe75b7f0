package com.example;

import io.github.snowflakeid.counter.IdCounters.Reset;
import io.github.snowflakeid.series.NumberSeries;
import java.time.MonthDay;
import java.time.ZoneId;

record Tenant(String key, String format, ZoneId zone, MonthDay yearStarts, long first, long last) {
    NumberSeries viewOf(NumberSeries invoices) {
        return invoices.scope(key)
                .reset(Reset.YEARLY)
                .yearStarts(yearStarts)
                .format(format)
                .zone(zone)
                .range(first, last);
    }
}

package io.github.snowflakeid.series.internal;

import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.numbering.TextFormats;
import java.time.InstantSource;
import java.util.Locale;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** What all views of one series have in common. */
public final class SeriesSettings {

    final String name;
    final String title;

    /** Stored format. Boot binds every spelling of a name to one entry, so all of them share one row too. */
    final String storedName;

    final boolean chronological;
    final boolean shared;
    final InstantSource clock;

    /** The database to read from outside a transaction. */
    final Supplier<DataSource> database;

    final TextFormats formats = new TextFormats();
    final SeriesMeters meters = new SeriesMeters();

    public SeriesSettings(
            String name, boolean chronological, boolean shared, InstantSource clock, Supplier<DataSource> database) {
        this.name = name;
        this.chronological = chronological;
        this.shared = shared;
        this.clock = clock;
        this.database = database;
        title = "The series " + Messages.quote(name);
        storedName = name.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
    }

    String key(String setting) {
        return "snowflake.series." + name + "." + setting;
    }
}

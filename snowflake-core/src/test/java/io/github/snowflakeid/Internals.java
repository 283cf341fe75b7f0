package io.github.snowflakeid;

import io.github.snowflakeid.internal.issue.Bits;
import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.SourceKeeper;
import io.github.snowflakeid.internal.issue.WindowSource;
import io.github.snowflakeid.internal.run.Platform;
import java.util.function.BiFunction;

/** Lets the tests of the internal packages assemble a generator from its parts. */
public final class Internals {

    private Internals() {}

    public static Settings settings(SnowflakeGenerator.Builder builder, Platform platform) {
        return builder.settings(platform);
    }

    public static SnowflakeGenerator generator(
            SnowflakeGenerator.Builder builder, Platform platform, BiFunction<Settings, Cursor, WindowSource> source) {
        Settings settings = builder.settings(platform);
        Cursor cursor = new Cursor(settings.bits());
        return new SnowflakeGenerator(
                builder.actualLayout(),
                settings,
                new SourceKeeper(settings, cursor, () -> source.apply(settings, cursor), false),
                null);
    }

    public static Bits bits(IdLayout layout) {
        return layout.bits();
    }
}

package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.internal.Layouts;
import java.util.List;
import java.util.Optional;

/** Turns {@code snowflake.layout.*} into a layout. */
final class LayoutSettings {

    private LayoutSettings() {}

    static IdLayout toLayout(SnowflakeProperties properties) {
        SnowflakeProperties.Layout keys = properties.layout();
        IdLayout.Builder builder = preset(keys.preset()).toBuilder();
        Optional.ofNullable(keys.epoch()).map(Epochs::parse).ifPresent(builder::epoch);
        Optional.ofNullable(keys.tick()).ifPresent(builder::tick);
        Optional.ofNullable(keys.timestampBits()).ifPresent(builder::timestampBits);
        Optional.ofNullable(keys.datacenterBits()).ifPresent(builder::datacenterBits);
        Optional.ofNullable(keys.workerBits()).ifPresent(builder::workerBits);
        Optional.ofNullable(keys.sequenceBits()).ifPresent(builder::sequenceBits);
        return properties.datacenterId() == null ? builder.build() : Layouts.withDatacenter(builder.build());
    }

    private static IdLayout preset(String typed) {
        List<String> names = List.of("twitter", "discord", "instagram", "sonyflake", "javascript");
        return switch (SettingsReader.choice("layout.preset", typed, names)) {
            case "discord" -> IdLayout.DISCORD;
            case "instagram" -> IdLayout.INSTAGRAM;
            case "sonyflake" -> IdLayout.SONYFLAKE;
            case "javascript" -> IdLayout.JAVASCRIPT;
            default -> IdLayout.TWITTER;
        };
    }
}

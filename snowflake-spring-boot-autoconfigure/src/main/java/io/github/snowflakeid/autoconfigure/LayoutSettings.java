package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.IdLayout;
import io.github.snowflakeid.internal.Layouts;
import java.util.List;
import java.util.Objects;

/** Turns {@code snowflake.layout.*} into a layout. */
final class LayoutSettings {

    private LayoutSettings() {}

    static IdLayout toLayout(SnowflakeProperties properties) {
        SnowflakeProperties.Layout keys = properties.layout();
        IdLayout preset = preset(keys.preset());
        IdLayout layout = preset.toBuilder()
                .epoch(keys.epoch() == null ? preset.epoch() : Epochs.parse(keys.epoch()))
                .tick(Objects.requireNonNullElse(keys.tick(), preset.tick()))
                .timestampBits(Objects.requireNonNullElse(keys.timestampBits(), preset.timestampBits()))
                .datacenterBits(Objects.requireNonNullElse(keys.datacenterBits(), preset.datacenterBits()))
                .workerBits(Objects.requireNonNullElse(keys.workerBits(), preset.workerBits()))
                .sequenceBits(Objects.requireNonNullElse(keys.sequenceBits(), preset.sequenceBits()))
                .build();
        return properties.datacenterId() == null ? layout : Layouts.withDatacenter(layout);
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

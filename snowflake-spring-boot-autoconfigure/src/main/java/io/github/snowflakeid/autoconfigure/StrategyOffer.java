package io.github.snowflakeid.autoconfigure;

import io.github.snowflakeid.MarkStore;

/**
 * A strategy whose classes are present. All are offered, and one is chosen when the generator is created: AOT would
 * freeze a choice made by a condition.
 */
interface StrategyOffer {

    /** The value of {@code snowflake.strategy} that chooses it. */
    String name();

    /** The caller closes the store. */
    MarkStore open(SettingsReader settings);
}

package io.github.snowflakeid;

import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.internal.issue.Settings;

/** A strategy that knows its worker ID without asking anyone, and so keeps its mark in a local file. */
sealed interface LocalStrategy extends WorkerIdStrategy permits LocalStrategy.Fixed, HostnameHash {

    int workerId(Settings settings);

    record Fixed(int workerId) implements LocalStrategy {

        @Override
        public int workerId(Settings settings) {
            return SettingException.inRange(
                    "worker-id", workerId, 0, (1 << settings.bits().workerBits()) - 1);
        }
    }
}

package io.github.snowflakeid.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdLayout;

/** Tells the IDs of a generator with the worker ID 7 from a database's own numbers. */
final class OurIds {

    private OurIds() {}

    static boolean isOurs(long id) {
        return id >> 22 > 0 && IdLayout.TWITTER.decode(id).workerId() == 7;
    }

    static void assertOurs(Long... ids) {
        assertThat(ids).doesNotHaveDuplicates().allMatch(OurIds::isOurs);
    }
}

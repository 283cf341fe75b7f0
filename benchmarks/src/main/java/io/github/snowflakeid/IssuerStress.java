package io.github.snowflakeid;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.github.snowflakeid.internal.issue.Cursor;
import io.github.snowflakeid.internal.issue.Issuer;
import io.github.snowflakeid.internal.issue.Settings;
import io.github.snowflakeid.internal.issue.Window;
import io.github.snowflakeid.internal.issue.WindowSource;
import io.github.snowflakeid.internal.run.Platform;
import java.time.InstantSource;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Races on the issuer. This is in the root package to reach the builder's settings. An ID is shown as tick/worker/sequence. */
public final class IssuerStress {

    private IssuerStress() {}

    @JCStressTest
    @State
    @Outcome(
            id = {"0/5/1, 1/5/0, 3", "1/5/0, 0/5/1, 3"},
            expect = ACCEPTABLE,
            desc = "One ends the tick, one starts the next.")
    @Outcome(expect = FORBIDDEN, desc = "A repeat, a gap or a miscount.")
    public static class AgainstIssuing extends Fixture {

        @Actor
        public void first(LLL_Result r) {
            r.r1 = next();
        }

        @Actor
        public void second(LLL_Result r) {
            r.r2 = next();
        }

        @Arbiter
        public void count(LLL_Result r) {
            r.r3 = issuer.issued();
        }
    }

    @JCStressTest
    @State
    @Outcome(
            id = {
                "0/5/1, 1/5/0, 2/3/0",
                "0/5/1, 1/3/1, 1/3/0",
                "0/5/1, 2/3/0, 1/3/0",
                "0/5/1, 1/3/0, 1/3/1",
                "1/3/0, 1/3/1, 2/3/0",
                "1/3/0, 2/3/0, 1/3/1",
                "1/3/1, 2/3/0, 1/3/0"
            },
            expect = ACCEPTABLE,
            desc = "The lower worker ID starts at a later tick.")
    @Outcome(expect = FORBIDDEN, desc = "A repeat, or an ID below an earlier one.")
    public static class AgainstAWindowChange extends Fixture {

        @Actor
        public void caller(LLL_Result r) {
            r.r1 = next();
            r.r2 = next();
        }

        @Actor
        public void keeper(LLL_Result r) {
            publish(new Window(3, 0, 9));
            r.r3 = next();
        }
    }

    @JCStressTest
    @State
    @Outcome(
            id = {"1/5/0, 1", "refused, 0"},
            expect = ACCEPTABLE,
            desc = "Issued and kept, or refused and given back.")
    @Outcome(expect = FORBIDDEN, desc = "A tick was both used and given back.")
    public static class AgainstClose extends Fixture {

        AgainstClose() {
            issuer.nextId();
        }

        @Actor
        public void caller(LL_Result r) {
            r.r1 = next();
        }

        @Actor
        public void closer(LL_Result r) {
            issuer.close();
            r.r2 = keptUpTo;
        }
    }

    /** Two IDs a tick, a clock that stands in tick 0, and the first ID already issued by worker 5. */
    static class Fixture extends WindowSource {

        private static final IdLayout LAYOUT =
                IdLayout.builder().sequenceBits(1).build();
        private static final Settings SETTINGS = SnowflakeGenerator.builder()
                .layout(LAYOUT)
                .clock(InstantSource.fixed(LAYOUT.epoch()))
                .randomSequenceStart(false)
                .settings(Platform.JVM);

        final Cursor cursor = new Cursor(LAYOUT.bits());
        final Issuer issuer = new Issuer(SETTINGS, cursor, this);
        long keptUpTo;

        Fixture() {
            super(SETTINGS);
            publish(new Window(5, 0, 9));
            issuer.nextId();
        }

        String next() {
            try {
                long id = issuer.nextId();
                return LAYOUT.bits().tickOf(id) + "/" + LAYOUT.decode(id).workerId() + "/"
                        + LAYOUT.decode(id).sequence();
            } catch (WorkerUnavailableException closed) {
                return "refused";
            }
        }

        @Override
        public void request(long tick, long millis) {
            throw new AssertionError("The window is long enough.");
        }

        @Override
        public String recovery() {
            return "restart";
        }

        @Override
        public void close(long lastTick) {
            keptUpTo = lastTick;
        }
    }
}

package io.github.snowflakeid.benchmarks;

import cn.hutool.core.lang.Snowflake;
import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.github.yitter.contract.IdGeneratorOptions;
import com.github.yitter.idgen.DefaultIdGenerator;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.counter.IdCounter;
import io.hypersistence.tsid.TSID;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import javax.sql.DataSource;
import me.ahoo.cosid.CosId;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributor;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import org.apache.seata.common.util.IdWorker;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** A generator under test, and how to read the time from its IDs. All have 22 bits for worker and sequence. */
record Subject(IdGenerator ids, @Nullable LongUnaryOperator timeOf, Runnable closer) implements AutoCloseable {

    static final String OURS = "This starter";
    static final String ON_ETCD = "This starter on etcd";
    static final String SONYFLAKE = "This starter, `sonyflake` layout";
    static final String JAVASCRIPT = "This starter, `javascript` layout";
    static final String COUNTER = "This starter's counter";
    static final String SEGMENT_CHAIN = "CosId's `SegmentChainId`";
    static final String COSID = "CosId";
    static final String HUTOOL = "Hutool";
    static final String TSID_NAME = "Hypersistence TSID";
    static final String FLOOR = "Floor";
    static final List<String> PEERS =
            List.of(COSID, HUTOOL, "MyBatis-Plus", "Seata", "Yitter", TSID_NAME, "UUID.randomUUID()");

    private static final long TWITTER_EPOCH = 1288834974657L;

    static Subject named(String name, int sequenceBits) {
        int workerBits = 22 - sequenceBits;
        return switch (name) {
            case OURS -> starter(sequenceBits, "static");
            case ON_ETCD -> starter(sequenceBits, "etcd");
            case SONYFLAKE, JAVASCRIPT -> {
                ConfigurableApplicationContext context = Application.start(
                        false,
                        "snowflake.strategy=static",
                        "snowflake.layout.preset=" + (name.equals(SONYFLAKE) ? "sonyflake" : "javascript"));
                yield new Subject(context.getBean(IdGenerator.class), null, context::close);
            }
            case COUNTER -> {
                ConfigurableApplicationContext context = Application.withCounter();
                yield new Subject(context.getBean(IdCounter.class)::next, null, context::close);
            }
            case SEGMENT_CHAIN -> segmentChain();
            case COSID ->
                peer(
                        new MillisecondSnowflakeId(CosId.COSID_EPOCH, 41, workerBits, sequenceBits, 1)::generate,
                        CosId.COSID_EPOCH);
            case HUTOOL -> peer(new Snowflake(1, 1)::nextId, TWITTER_EPOCH);
            case "MyBatis-Plus" -> {
                DefaultIdentifierGenerator generator = new DefaultIdentifierGenerator(1, 1);
                yield peer(() -> generator.nextId(name), TWITTER_EPOCH);
            }
            // Its worker is in the highest bits.
            case "Seata" -> new Subject(new IdWorker(0L)::nextId, id -> (id >>> 12) + 1588435200000L, () -> {});
            case "Yitter" -> {
                IdGeneratorOptions options = new IdGeneratorOptions((short) 1);
                options.WorkerIdBitLength = (byte) workerBits;
                options.SeqBitLength = (byte) sequenceBits;
                yield peer(new DefaultIdGenerator(options)::newLong, options.BaseTime);
            }
            case TSID_NAME -> {
                TSID.Factory factory = TSID.Factory.builder()
                        .withNodeBits(workerBits)
                        .withNode(1)
                        .build();
                yield peer(() -> factory.generate().toLong(), 1577836800000L);
            }
            case "UUID.randomUUID()" -> new Subject(() -> UUID.randomUUID().getLeastSignificantBits(), null, () -> {});
            case FLOOR -> floor();
            default -> throw new IllegalArgumentException("No generator is called " + name);
        };
    }

    /** The least that any generator with a true clock and one order across threads must do. */
    static Subject floor() {
        AtomicLong counter = new AtomicLong();
        return new Subject(() -> System.currentTimeMillis() + counter.incrementAndGet(), null, () -> {});
    }

    private static Subject peer(IdGenerator ids, long epoch) {
        return new Subject(ids, id -> (id >>> 22) + epoch, () -> {});
    }

    private static Subject starter(int sequenceBits, String strategy) {
        ConfigurableApplicationContext context = Application.start(
                false,
                "snowflake.strategy=" + strategy,
                "snowflake.namespace=bits" + sequenceBits,
                "snowflake.layout.sequence-bits=" + sequenceBits,
                "snowflake.layout.worker-bits=" + (22 - sequenceBits));
        return new Subject(context.getBean(IdGenerator.class), id -> (id >>> 22) + TWITTER_EPOCH, context::close);
    }

    /** On the same database and pool as our counter. With its default step of 10 it would mostly wait for them. */
    private static Subject segmentChain() {
        ConfigurableApplicationContext context = Application.start(true, "snowflake.strategy=static");
        context.getBean(JdbcTemplate.class).execute("""
                DROP TABLE IF EXISTS cosid;
                CREATE TABLE cosid (name varchar(100) PRIMARY KEY, last_max_id bigint, last_fetch_time bigint);
                INSERT INTO cosid VALUES ('bench.ticket', 0, 0)""");
        SegmentChainId chain = new SegmentChainId(
                new JdbcIdSegmentDistributor("bench", "ticket", 100_000_000, context.getBean(DataSource.class)));
        return new Subject(chain::generate, null, () -> {
            chain.close();
            context.close();
        });
    }

    /** NaN if its IDs hold no time. */
    double leadMillis() {
        return timeOf == null ? Double.NaN : (double) (timeOf.applyAsLong(ids.nextId()) - System.currentTimeMillis());
    }

    @Override
    public void close() {
        closer.run();
    }
}

import io.github.snowflakeid.SnowflakeGenerator;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.IdCounters;
import io.github.snowflakeid.internal.run.Checkpoints;
import io.github.snowflakeid.worker.jdbc.JdbcMarkStore;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.stream.LongStream;
import org.postgresql.ds.PGSimpleDataSource;

/** Forks twice inside a checkpoint, which needs Java 22. Each of the four copies writes what it issues to two files. */
public class Copies {

    public static void main(String[] arguments) throws Throwable {
        MethodHandle fork = function("fork", FunctionDescriptor.of(ValueLayout.JAVA_INT));
        MethodHandle exit = function("_exit", FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT));
        MethodHandle alarm = function("alarm", FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT));
        PGSimpleDataSource database = new PGSimpleDataSource();
        database.setUrl(arguments[0]);
        JdbcMarkStore store = new JdbcMarkStore(database, "snowflake_worker", true);
        // With a clock that stands still, copies that shared a window would certainly repeat.
        SnowflakeGenerator ids = SnowflakeGenerator.builder()
                .strategy(store)
                .clock(InstantSource.fixed(Instant.now()))
                .build();
        IdCounter tickets = new IdCounters(store).builder("ticket").build();
        write("before", ids, tickets);

        Checkpoints.suspendAll();
        String name = "copy" + Math.min(1, (int) fork.invokeExact()) + Math.min(1, (int) fork.invokeExact());
        // A copy has no parent that would end it if it hung.
        alarm.invokeExact(60);
        Checkpoints.resumeAll();

        write(name, ids, tickets);
        exit.invokeExact(0);
    }

    private static void write(String name, SnowflakeGenerator ids, IdCounter tickets) throws Exception {
        Files.write(
                Path.of(name + ".ids"),
                LongStream.of(ids.nextIds(10_000)).mapToObj(Long::toString).toList());
        Files.write(
                Path.of(name),
                LongStream.generate(tickets::next)
                        .limit(25)
                        .mapToObj(Long::toString)
                        .toList());
        Files.move(Path.of(name), Path.of(name + ".numbers"));
    }

    private static MethodHandle function(String name, FunctionDescriptor descriptor) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor);
    }
}

package io.github.snowflakeid.series;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.series.Program.Action;
import io.github.snowflakeid.series.Program.Step;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Runs one {@link Program} in a {@link Shop}, and checks what it stored. */
final class ProgramRun {

    private final Program program;
    private final ApplicationContext context;
    private final JdbcTemplate committed;
    private final JdbcTemplate sql;
    private final NumberSeries series;
    private final Shop.Methods methods;
    private final EntityManagerFactory factory;
    private final EntityManager entities;
    private final List<Receipt> objects;
    private final Deque<Transaction> transactions = new ArrayDeque<>();
    private final List<RuntimeException> wronglyRefused = new ArrayList<>();

    /** What happened, in order, for the report of a failure. */
    final List<String> trace = new ArrayList<>();

    int attempts;
    int stored;

    /** The last argument reads on a connection of its own, and so sees only what was committed. */
    ProgramRun(Program program, ApplicationContext context, JdbcTemplate committed) {
        this.program = program;
        this.context = context;
        this.committed = committed;
        sql = context.getBean(JdbcTemplate.class);
        series = context.getBean(NumberSeries.class);
        methods = context.getBean(Shop.Methods.class);
        factory = context.getBeanProvider(EntityManagerFactory.class).getIfAvailable();
        entities = factory == null ? null : SharedEntityManagerCreator.createSharedEntityManager(factory);
        objects = List.of(Receipt.with(program.key()), Receipt.with(program.key()));
    }

    void check() {
        for (String table : List.of("receipt_assigned", "receipt_identity", "receipt_snowflake", "snowflake_series")) {
            committed.execute("DELETE FROM " + table);
        }
        int before = program.seriesInUse() ? 1 : 0;
        if (program.seriesInUse()) {
            methods.required(() -> Shop.insert(sql, series));
        }

        inRequest(() -> program.steps().forEach(step -> caught(() -> run(step))));

        if (!wronglyRefused.isEmpty()) {
            throw new AssertionError("A plain use was refused", wronglyRefused.get(0));
        }
        assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
        stored = Shop.numbers(committed).size() - before;
        // One more document shows a gap at the end, and that the series still serves.
        methods.required(() -> Shop.insert(sql, series));
        assertThat(Shop.numbers(committed))
                .isEqualTo(
                        LongStream.rangeClosed(1, before + stored + 1).boxed().toList());
    }

    private void inRequest(Runnable request) {
        if (!program.openInView()) {
            request.run();
            return;
        }
        try (EntityManager shared = factory.createEntityManager()) {
            TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(shared));
            request.run();
        } finally {
            TransactionSynchronizationManager.unbindResource(factory);
        }
    }

    private void run(List<Step> steps) {
        steps.forEach(this::run);
    }

    private void run(Step step) {
        if (step instanceof Program.Do action) {
            act(action.action(), objects.get(action.object()));
        } else if (step instanceof Program.Call call) {
            call(call.propagation(), () -> run(call.body()));
        } else if (step instanceof Program.ReadOnly call) {
            call("read-only", methods::readOnly, () -> run(call.body()));
        } else if (step instanceof Program.Catch block) {
            caught(() -> run(block.body()));
        } else if (step instanceof Program.Retry retry) {
            caught(() -> call(retry.propagation(), () -> {
                run(retry.body());
                throw new Planned();
            }));
            call(retry.propagation(), () -> run(retry.body()));
        } else if (step instanceof Program.Savepoint block) {
            TransactionStatus status = TransactionAspectSupport.currentTransactionStatus();
            Object savepoint = status.createSavepoint();
            run(block.body());
            if (block.rollsBack()) {
                status.rollbackToSavepoint(savepoint);
            }
            status.releaseSavepoint(savepoint);
        } else if (step instanceof Program.Register register) {
            register(register.callback(), () -> run(register.body()));
        } else if (step instanceof Program.Publish publish) {
            Runnable body = () -> {
                trace.add("listener " + publish.phase());
                run(publish.body());
            };
            // Spring only logs what a later phase throws.
            context.publishEvent(new Shop.Event(
                    publish.phase(),
                    publish.phase() == TransactionPhase.BEFORE_COMMIT ? () -> atCommit(body) : () -> caught(body)));
        }
    }

    private void call(Propagation propagation, Runnable body) {
        Consumer<Runnable> method = switch (propagation) {
            case REQUIRED -> methods::required;
            case REQUIRES_NEW -> methods::requiresNew;
            case NESTED -> methods::nested;
            case SUPPORTS -> methods::supports;
            case NOT_SUPPORTED -> methods::notSupported;
            case MANDATORY -> methods::mandatory;
            case NEVER -> methods::never;
        };
        call(propagation.name(), method, body);
    }

    private void call(String name, Consumer<Runnable> method, Runnable body) {
        int depth = transactions.size();
        trace.add(name + " {");
        try {
            method.accept(() -> {
                if (TransactionAspectSupport.currentTransactionStatus().isNewTransaction()) {
                    transactions.push(new Transaction());
                    TransactionSynchronizationManager.registerSynchronization(transactions.element());
                }
                body.run();
            });
            trace.add("}");
        } catch (RuntimeException e) {
            trace.add("} " + e.getClass().getSimpleName());
            throw e;
        } finally {
            if (transactions.size() > depth) {
                transactions.pop();
            }
        }
    }

    private void register(Program.Callback callback, Runnable body) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                atCommit(() -> runIn(Program.Callback.BEFORE_COMMIT));
            }

            @Override
            public void beforeCompletion() {
                caught(() -> runIn(Program.Callback.BEFORE_COMPLETION));
            }

            @Override
            public void afterCommit() {
                runIn(Program.Callback.AFTER_COMMIT);
            }

            @Override
            public void afterCompletion(int status) {
                caught(() -> runIn(Program.Callback.AFTER_COMPLETION));
            }

            private void runIn(Program.Callback present) {
                if (callback == present) {
                    trace.add("callback " + callback);
                    body.run();
                }
            }
        });
    }

    private void act(Action action, Receipt object) {
        // A transaction would wait in vain for a row that its own thread holds in a suspended one.
        if (transactions.stream().skip(1).anyMatch(outer -> outer.wrote && !outer.over)) {
            return;
        }
        Transaction present = transactions.isEmpty() ? new Transaction() : transactions.element();
        boolean isNew = action == Action.INSERT || action == Action.PERSIST_NEW;
        boolean mustBeServed = isNew
                && present.plain
                && TransactionSynchronizationManager.isActualTransactionActive()
                && !TransactionSynchronizationManager.isCurrentTransactionReadOnly();
        attempts += isNew ? 1 : 0;
        present.wrote = true;
        present.plain &= isNew;
        try {
            act(action, object, present);
            trace.add(action.name());
        } catch (RuntimeException e) {
            trace.add(action + " " + e.getClass().getSimpleName());
            present.plain = false;
            if (mustBeServed) {
                wronglyRefused.add(e);
            }
            throw e;
        }
    }

    private void act(Action action, Receipt object, Transaction present) {
        Receipt fresh = Receipt.with(program.key());
        switch (action) {
            case INSERT -> Shop.insert(sql, series);
            case PERSIST_NEW -> present.latest = persist(fresh);
            case PERSIST -> present.latest = persist(object);
            case SAVE -> present.latest = save(object);
            case MERGE -> present.latest = entities.merge(object);
            case MERGE_KEY_ONLY -> {
                fresh.key(object.key());
                fresh.note = "posted";
                present.latest = entities.merge(fresh);
            }
            case SAVE_WITH_NUMBER -> {
                fresh.number = 1L;
                present.latest = save(fresh);
            }
            case PERSIST_INVALID -> {
                fresh.note = Receipt.TOO_LONG;
                present.latest = persist(fresh);
            }
            case REMOVE -> {
                if (present.latest != null && !isCommitted(present.latest)) {
                    entities.remove(present.latest);
                }
            }
            case DETACH -> entities.detach(present.latest == null ? object : present.latest);
            case CLEAR -> entities.clear();
            case FLUSH -> entities.flush();
            case FAILING_STATEMENT -> sql.execute("DELETE FROM no_such_table");
            case THROW -> throw new Planned();
            case SET_ROLLBACK_ONLY ->
                TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
        }
    }

    private Receipt persist(Receipt receipt) {
        entities.persist(receipt);
        return receipt;
    }

    private Receipt save(Receipt receipt) {
        return receipt.key() == null ? persist(receipt) : entities.merge(receipt);
    }

    private boolean isCommitted(Receipt receipt) {
        String table = "receipt_" + program.key().name().toLowerCase(Locale.ROOT);
        return committed.queryForList("SELECT id FROM " + table, Long.class).contains(receipt.key());
    }

    /** Spring would not roll back after a {@code TransactionException}, and JPA's connection would keep its locks. */
    private void atCommit(Runnable body) {
        try {
            body.run();
        } catch (UnexpectedRollbackException e) {
            // Spring would even report a rollback, while the row is still locked.
            throw new IllegalStateException(e);
        } catch (TransactionException e) {
            throw factory == null ? e : new IllegalStateException(e);
        }
    }

    private static void caught(Runnable body) {
        try {
            body.run();
        } catch (RuntimeException refusal) {
            // Any call may be refused. The trace has the failure, and the stored numbers decide.
        }
    }

    /** What the test knows of a real transaction, without asking the library. */
    private static final class Transaction implements TransactionSynchronization {
        boolean wrote;
        boolean over;
        /** It has done nothing but write new documents, and has not begun to complete. */
        boolean plain = true;

        Receipt latest;

        @Override
        public int getOrder() {
            return Ordered.HIGHEST_PRECEDENCE;
        }

        @Override
        public void beforeCompletion() {
            plain = false;
        }

        @Override
        public void afterCommit() {
            over = true;
        }

        @Override
        public void afterCompletion(int status) {
            plain = false;
            over |= status != STATUS_UNKNOWN;
        }
    }

    private static final class Planned extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}

package io.github.snowflakeid.autoconfigure.keys;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.autoconfigure.internal.beans.Counters;
import io.github.snowflakeid.autoconfigure.internal.beans.Generators;
import io.github.snowflakeid.counter.IdCounter;
import io.github.snowflakeid.counter.internal.Counter;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import io.github.snowflakeid.persistence.internal.model.KeyType;
import io.github.snowflakeid.series.NumberSeries;
import io.github.snowflakeid.series.internal.Series;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.annotation.Configuration;

/**
 * Fills members from the application's beans. Persistence starts before the generators do, since the jdbc strategy needs
 * the database. So each is found on first use, or else when start-up ends, which a wrong name then stops.
 */
@Configuration(proxyBeanMethods = false)
class BeanKeySources implements KeySources, SmartInitializingSingleton {

    private final ListableBeanFactory beans;
    private final Queue<LazySource> unchecked = new ConcurrentLinkedQueue<>();
    private volatile boolean started;

    BeanKeySources(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Supplier<Object> of(KeyType key) {
        LazySource source = new LazySource(key);
        unchecked.add(source);
        if (started) {
            checkAll();
        }
        return source;
    }

    @Override
    public void afterSingletonsInstantiated() {
        started = true;
        checkAll();
    }

    private void checkAll() {
        for (LazySource source; (source = unchecked.poll()) != null; ) {
            source.found();
        }
    }

    private Supplier<Object> find(KeyType key) {
        Map<String, String> names = Generators.beanNames(beans);
        String name = key.generator();
        String bean = names.get(name);
        if (bean != null) {
            return key.from(beans.getBean(bean, IdGenerator.class));
        }
        Map<String, String> counters = Counters.beanNames(beans);
        String counter = counters.get(name);
        if (counter != null) {
            IdCounter numbers = beans.getBean(counter, IdCounter.class);
            return key.from(Counters.NAMED.beanName(name), numbers::next, numbers::nextText, resets(numbers));
        }
        Map<String, String> series = Counters.seriesNames(beans);
        String gapless = series.get(name);
        if (gapless != null) {
            NumberSeries numbers = beans.getBean(gapless, NumberSeries.class);
            if (numbers instanceof Series ours && ours.needsScope()) {
                throw key.misuse(
                        "names a series that prints {scope}",
                        "Call scope(key).nextText() yourself, and set the member.");
            }
            return key.from(Counters.SERIES.beanName(name), numbers::next, numbers::nextText, resets(numbers));
        }
        String known = "The generators are: " + String.join(", ", names.keySet()) + "."
                + (counters.isEmpty() ? "" : " The counters are: " + String.join(", ", counters.keySet()) + ".")
                + (series.isEmpty() ? "" : " The series are: " + String.join(", ", series.keySet()) + ".");
        if (!name.isEmpty() && !name.equals(Generators.DEFAULT)) {
            throw key.misuse(
                    "names the unknown generator " + Messages.quote(name),
                    known
                            + " Name one of them, or define it under snowflake.generators, snowflake.counters or snowflake.series.");
        }
        IdGenerator unnamed = Generators.unnamed(beans);
        if (unnamed == null) {
            throw key.misuse(
                    "could take any of several generators",
                    known + " Name one with generator = \"…\", or mark one bean @Primary.");
        }
        return key.from(unnamed);
    }

    /** An application's aspect may have wrapped the counter. */
    private static boolean resets(@Nullable Object bean) {
        return bean != null
                && (Counter.resets(bean)
                        || (bean instanceof Series series && series.resets())
                        || resets(AopProxyUtils.getSingletonTarget(bean)));
    }

    private final class LazySource implements Supplier<Object> {

        private final KeyType key;
        private volatile @Nullable Supplier<Object> values;

        LazySource(KeyType key) {
            this.key = key;
        }

        @Override
        public Object get() {
            return found().get();
        }

        Supplier<Object> found() {
            Supplier<Object> known = values;
            if (known == null) {
                known = find(key);
                values = known;
            }
            return known;
        }
    }
}

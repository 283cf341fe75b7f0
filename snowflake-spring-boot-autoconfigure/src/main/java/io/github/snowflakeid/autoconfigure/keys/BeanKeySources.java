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
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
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
    private volatile @Nullable Set<String> seriesNames;

    BeanKeySources(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Supplier<Object> of(KeyType key) {
        return lazily(new LazySource(key, false));
    }

    @Override
    public Supplier<Object> ofTenants(KeyType key) {
        return lazily(new LazySource(key, true));
    }

    @Override
    public boolean isSeries(KeyType key) {
        return !key.generator().isEmpty() && seriesNames().contains(key.generator());
    }

    @Override
    public boolean hasSeries() {
        return !seriesNames().isEmpty();
    }

    /** It creates no series, which would need the database. */
    private Set<String> seriesNames() {
        Set<String> known = seriesNames;
        if (known == null) {
            known = Counters.seriesNames(beans).keySet();
            seriesNames = known;
        }
        return known;
    }

    private LazySource lazily(LazySource source) {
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

    private Supplier<Object> find(KeyType key, boolean hasTenant) {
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
            return fromSeries(key, beans.getBean(gapless, NumberSeries.class), hasTenant);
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

    private static Supplier<Object> fromSeries(KeyType key, NumberSeries bean, boolean hasTenant) {
        String property = Counters.SERIES.beanName(key.generator());
        if (Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean) instanceof Series ours) {
            if (ours.needsScope()) {
                throw key.misuse(
                        "names a series that prints {scope}",
                        "Call scope(key).nextText() yourself, and set the member.");
            }
            if (hasTenant && !ours.isShared()) {
                throw key.misuse(
                        "is in an entity with @TenantId, so all tenants would share one series and each would see gaps",
                        "Remove the annotation, and set the member from scope(tenant).nextText(). If the series is in"
                                + " use, first call scope(tenant).continueAfter(n) with each tenant's highest number."
                                + " To keep one series for all tenants, set " + property + ".shared=true.");
            }
        }
        NumberSeries numbers = bean instanceof Series ours ? ours.forEntity() : bean;
        return key.from(property, numbers::next, numbers::nextText, resets(bean));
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
        private final boolean hasTenant;
        private volatile @Nullable Supplier<Object> values;

        LazySource(KeyType key, boolean hasTenant) {
            this.key = key;
            this.hasTenant = hasTenant;
        }

        @Override
        public Object get() {
            return found().get();
        }

        Supplier<Object> found() {
            Supplier<Object> known = values;
            if (known == null) {
                known = find(key, hasTenant);
                values = known;
            }
            return known;
        }
    }
}

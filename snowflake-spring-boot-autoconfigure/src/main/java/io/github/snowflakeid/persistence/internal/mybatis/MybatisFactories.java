package io.github.snowflakeid.persistence.internal.mybatis;

import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;

/**
 * Prepares the configuration of every {@link SqlSessionFactory} bean once, and checks it when start-up ends. It has
 * priority, because another post-processor may need a mapper, as Shiro's does.
 */
public abstract class MybatisFactories implements BeanPostProcessor, PriorityOrdered, SmartInitializingSingleton {

    private final Set<Configuration> prepared = new CopyOnWriteArraySet<>();

    protected abstract void prepare(Configuration configuration);

    protected abstract void check(Configuration configuration);

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof SqlSessionFactory factory) {
            // A mock has no configuration.
            Configuration configuration = factory.getConfiguration();
            if (configuration != null && prepared.add(configuration)) {
                prepare(configuration);
            }
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        prepared.forEach(this::check);
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}

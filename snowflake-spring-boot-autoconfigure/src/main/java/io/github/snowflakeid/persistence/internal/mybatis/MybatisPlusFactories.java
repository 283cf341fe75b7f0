package io.github.snowflakeid.persistence.internal.mybatis;

import com.baomidou.mybatisplus.core.config.GlobalConfig;
import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import io.github.snowflakeid.persistence.internal.model.KeySources;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.ibatis.session.Configuration;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;

/** Replaces the generator that MyBatis-Plus makes for itself, and no other. */
public final class MybatisPlusFactories extends MybatisFactories {

    private final BeanFactory beans;
    private final Map<GlobalConfig, IdentifierGenerator> chosen = Collections.synchronizedMap(new IdentityHashMap<>());

    public MybatisPlusFactories(BeanFactory beans) {
        this.beans = beans;
    }

    /** Notes the application's choice, which MyBatis-Plus's auto-configuration is about to overwrite with our bean. */
    public void keepChoiceIn(GlobalConfig config) {
        if (config.getIdentifierGenerator() != null) {
            chosen.put(config, config.getIdentifierGenerator());
        }
    }

    @Override
    protected void prepare(Configuration configuration) {
        GlobalConfig config = GlobalConfigUtils.getGlobalConfig(configuration);
        IdentifierGenerator current = config.getIdentifierGenerator();
        IdentifierGenerator theirs = chosen.get(config);
        if (theirs != null) {
            if (current instanceof MybatisPlusKeys) {
                use(theirs, config);
            }
        } else if (current != null && current.getClass() == DefaultIdentifierGenerator.class) {
            ObjectProvider<IdentifierGenerator> defined = beans.getBeanProvider(IdentifierGenerator.class);
            if (defined.stream().noneMatch(current::equals)) {
                use(defined.getIfUnique(() -> new MybatisPlusKeys(beans.getBean(KeySources.class))), config);
            }
        }
    }

    /** MyBatis-Plus's static IdWorker follows the factory that was built last. */
    private static void use(IdentifierGenerator generator, GlobalConfig config) {
        config.setIdentifierGenerator(generator);
        IdWorker.setIdentifierGenerator(generator);
    }

    @Override
    protected void check(Configuration configuration) {
        MybatisPlusKeys.check(configuration);
    }
}

package com.example;

import io.github.snowflakeid.IdGenerator;
import org.flowable.engine.impl.cfg.ProcessEngineConfigurationImpl;

class ProcessIds {
    static void use(IdGenerator ids, ProcessEngineConfigurationImpl engine) {
        engine.setIdGenerator(() -> Long.toString(ids.nextId()));
    }
}

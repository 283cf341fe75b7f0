package com.example;

import io.github.snowflakeid.IdGenerator;
import org.axonframework.common.IdentifierFactory;

public class AxonIds extends IdentifierFactory {
    static volatile IdGenerator ids;

    @Override
    public String generateIdentifier() {
        return Long.toString(ids.nextId());
    }
}

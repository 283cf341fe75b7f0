package com.example;

import io.github.snowflakeid.IdGenerator;
import java.util.Arrays;
import java.util.List;
import org.apache.shardingsphere.infra.algorithm.core.context.AlgorithmSQLContext;
import org.apache.shardingsphere.infra.algorithm.keygen.core.KeyGenerateAlgorithm;

public class ShardingKeys implements KeyGenerateAlgorithm {
    static volatile IdGenerator ids;

    @Override
    public List<Long> generateKeys(AlgorithmSQLContext context, int count) {
        return Arrays.stream(ids.nextIds(count)).boxed().toList();
    }

    @Override
    public String getType() {
        return "STARTER";
    }
}

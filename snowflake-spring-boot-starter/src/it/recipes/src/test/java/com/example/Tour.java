package com.example;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import java.time.Instant;

record Tour(IdGenerator ids, IdLayout layout) {
    String nextAsText() {
        return IdFormat.BASE32.format(ids.nextId());
    }

    Instant madeAt(String text) {
        return layout.decode(IdFormat.BASE32.parse(text)).timestamp();
    }
}

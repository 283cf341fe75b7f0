package com.example;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.snowflakeid.json.PublicId;

/** As Lombok makes it: the builder's method lacks the field's annotation. */
final class Built {
    @PublicId("ord")
    public final long id;

    private Built(long id) {
        this.id = id;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Built of(Builder builder) {
        return builder.build();
    }

    static final class Builder {
        private long id;

        @JsonProperty("id")
        Builder id(long id) {
            this.id = id;
            return this;
        }

        Built build() {
            return new Built(id);
        }
    }
}

package io.github.snowflakeid.samples.quickstart;

import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Note {

    @Id
    @SnowflakeId
    long id;

    String text = "";

    Note() {}

    Note(String text) {
        this.text = text;
    }
}

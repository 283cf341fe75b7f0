package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdLayout;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@Slice
class JpaSliceTest {

    @Test
    void savesWithNoExtraImport(@Autowired Notes notes) {
        assertThat(IdLayout.TWITTER.decode(notes.save(new Note()).id).workerId())
                .isEqualTo(7);
    }
}

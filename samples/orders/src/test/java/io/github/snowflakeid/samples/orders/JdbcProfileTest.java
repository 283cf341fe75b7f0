package io.github.snowflakeid.samples.orders;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdLayout;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.ActiveProfiles;

@SpringBootTest(properties = "DATABASE_URL=jdbc:h2:mem:jdbc-profile")
@ActiveProfiles("jdbc")
class JdbcProfileTest {

    @Test
    void theWorkerIdIsClaimedInTheTable(@Autowired Purchases purchases, @Autowired JdbcTemplate sql) {
        int worker =
                IdLayout.TWITTER.decode(purchases.save(new Purchase("tea")).id).workerId();

        assertThat(sql.queryForList("SELECT entry_key FROM snowflake_worker", String.class))
                .contains("marks/" + worker);
    }
}

package io.github.snowflakeid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.snowflakeid.MarkStore;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.MapStore;
import java.util.Map;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;

class ShutdownLogTest {

    @Test
    void whatTheGeneratorLogsWhileTheJvmShutsDownReachesBootsLog() {
        String output =
                Machine.run(Machine.java("-cp", System.getProperty("java.class.path"), Application.class.getName()));

        assertThat(output).containsPattern("SnowflakeGenerator The worker ID was not released");
    }

    @ImportAutoConfiguration(SnowflakeAutoConfiguration.class)
    static class Application {

        private static volatile boolean exiting;

        public static void main(String[] args) {
            new SpringApplicationBuilder(Application.class)
                    .web(WebApplicationType.NONE)
                    .run();
            exiting = true;
        }

        @Bean
        MarkStore failsOnceTheJdksLoggingIsGone() {
            return new MapStore() {
                @Override
                public Map<String, String> readAll(String namespace) {
                    if (exiting) {
                        await().until(() -> Logger.getLogger("").getHandlers().length == 0);
                        throw new IllegalStateException("down");
                    }
                    return super.readAll(namespace);
                }
            };
        }
    }
}

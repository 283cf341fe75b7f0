package io.github.snowflakeid.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.testing.Contexts;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.WebApplications;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Node reads keys from an application with a database, no setting and no annotation, and sends them back. */
@Tag("full")
class JavaScriptClientTest {

    private static final String CLIENT = """
            const notes = process.argv[1] + "/notes";
            const post = (url, body) =>
              fetch(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
            for (const note of await (await post(notes, ["tea", "jam", "rye"])).json()) {
              const byPath = await (await fetch(`${notes}/${note.id}`)).text();
              const byBody = await (await post(`${notes}/find`, { id: note.id })).text();
              console.log(`${note.text}:${byPath}:${byBody}`);
            }
            """;

    private final ReactiveWebApplicationContextRunner application = new ReactiveWebApplicationContextRunner()
            .withConfiguration(WebApplications.webFlux())
            .withConfiguration(WebApplications.starter())
            .withConfiguration(Contexts.boots("DataSourceAutoConfiguration", "JdbcTemplateAutoConfiguration"))
            .withUserConfiguration(Notes.class);

    @Test
    void findsEachRowByTheKeyThatItRead() {
        assertClient(application, true);
    }

    @Test
    void losesRowsOnceTheNumbersAreLeftAlone() {
        assertClient(application.withPropertyValues("snowflake.json.unsafe-numbers=ignore"), false);
    }

    private static void assertClient(ReactiveWebApplicationContextRunner runner, boolean findsAll) {
        Machine.require(Machine.find("node").isPresent(), "node");
        runner.run(context -> WebApplications.serve(context, address -> {
            List<String> found = Machine.run(
                            List.of("node", "--no-warnings", "--input-type=module", "-e", CLIENT, address))
                    .lines()
                    .toList();

            assertThat(found).hasSize(3);
            assertThat(found.equals(List.of("tea:tea:tea", "jam:jam:jam", "rye:rye:rye")))
                    .as("the client found %s", found)
                    .isEqualTo(findsAll);
        }));
    }

    record Note(long id, String text) {}

    @RestController
    static class Notes {
        private final JdbcTemplate jdbc;
        private final IdGenerator ids;

        Notes(JdbcTemplate jdbc, IdGenerator ids) {
            this.jdbc = jdbc;
            this.ids = ids;
            jdbc.execute("CREATE TABLE note (id BIGINT PRIMARY KEY, text VARCHAR(20))");
        }

        /** The keys are taken together, so that they are neighbours, which JavaScript would round to one number. */
        @PostMapping("/notes")
        Flux<Note> add(@RequestBody List<String> texts) {
            return Mono.fromCallable(() -> ids.nextIds(texts.size()))
                    .subscribeOn(Schedulers.boundedElastic())
                    .flatMapMany(keys -> Flux.range(0, texts.size()).map(i -> new Note(keys[i], texts.get(i))))
                    .doOnNext(note -> jdbc.update("INSERT INTO note VALUES (?, ?)", note.id(), note.text()));
        }

        @GetMapping("/notes/{id}")
        Mono<String> byPath(@PathVariable("id") long id) {
            return Mono.fromCallable(() ->
                            String.join("", jdbc.queryForList("SELECT text FROM note WHERE id = ?", String.class, id)))
                    .subscribeOn(Schedulers.boundedElastic());
        }

        @PostMapping("/notes/find")
        Mono<String> byBody(@RequestBody Note note) {
            return byPath(note.id());
        }
    }
}

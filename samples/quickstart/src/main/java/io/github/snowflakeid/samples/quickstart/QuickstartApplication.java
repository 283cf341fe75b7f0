package io.github.snowflakeid.samples.quickstart;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdLayout;
import java.util.List;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
class QuickstartApplication {

    public static void main(String[] args) {
        SpringApplication.run(QuickstartApplication.class, args).close();
    }

    @Bean
    CommandLineRunner demo(IdGenerator ids, IdLayout layout, Notes notes) {
        return args -> {
            for (long id : ids.nextIds(3)) {
                System.out.println("generated " + id + " " + layout.decode(id));
            }
            notes.saveAll(List.of(new Note("first"), new Note("second")));
            for (Note note : notes.findAll()) {
                System.out.println("saved     " + note.id + " " + layout.decode(note.id) + " " + note.text);
            }
        };
    }
}

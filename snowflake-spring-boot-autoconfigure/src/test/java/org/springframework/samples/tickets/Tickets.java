package org.springframework.samples.tickets;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import io.github.snowflakeid.json.PublicId;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An application in a package like that of Spring's own samples. Its reply would show a raw ID. */
@RestController
public class Tickets {
    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
    record Ticket(@PublicId("tic") long id) {}

    @GetMapping("/ticket")
    Ticket ticket() {
        return new Ticket(1);
    }
}

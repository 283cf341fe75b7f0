package io.github.snowflakeid.samples.idservice;

import io.github.snowflakeid.IdGenerationException;
import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.counter.IdCounter;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class IdController {

    private static final Logger LOG = LoggerFactory.getLogger(IdController.class);

    private final IdGenerator ids;
    private final Map<String, IdCounter> countersByBeanName;

    IdController(IdGenerator ids, Map<String, IdCounter> countersByBeanName) {
        this.ids = ids;
        this.countersByBeanName = countersByBeanName;
    }

    /** As in Leaf, one generator serves every key. */
    @RequestMapping("/api/snowflake/get/{key}")
    ResponseEntity<String> snowflake() {
        return text(HttpStatus.OK, Long.toString(ids.nextId()));
    }

    @RequestMapping("/api/segment/get/{key}")
    ResponseEntity<String> segment(@PathVariable("key") String key) {
        IdCounter counter = countersByBeanName.get("snowflake.counters." + key);
        return counter == null
                ? text(HttpStatus.NOT_FOUND, "No counter has this key. Add it under snowflake.counters.")
                : text(HttpStatus.OK, Long.toString(counter.next()));
    }

    @ExceptionHandler
    ResponseEntity<String> refused(IdGenerationException refusal) {
        LOG.warn("Refused a request: {}", refusal.getMessage());
        return text(HttpStatus.SERVICE_UNAVAILABLE, "No number can be issued now. The service's log says why.");
    }

    /** A cached answer would be a repeated number. */
    private static ResponseEntity<String> text(HttpStatus status, String body) {
        return ResponseEntity.status(status)
                .contentType(MediaType.TEXT_PLAIN)
                .cacheControl(CacheControl.noStore())
                .body(body);
    }
}

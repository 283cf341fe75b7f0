package io.github.snowflakeid.worker.kubernetes;

import java.net.http.HttpHeaders;

/** An answer of the API server. */
record Reply(int status, HttpHeaders headers, Document body) {

    boolean is(int expectedStatus, String kind) {
        return status == expectedStatus && body.text("kind").equals(kind);
    }

    /** Whether the server says that an object of this kind is missing, which any other 404 does not prove. */
    boolean lacks(String resource) {
        return is(404, "Status") && body.child("details").text("kind").equals(resource);
    }
}

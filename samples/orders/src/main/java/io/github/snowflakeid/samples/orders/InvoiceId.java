package io.github.snowflakeid.samples.orders;

import io.github.snowflakeid.json.PublicId;

/** A typed ID: a number in the table, and a text such as {@code inv_4kQ7mZ2xVb9TnR1cYw8LpD} in JSON and URLs. */
@PublicId("inv")
record InvoiceId(long value) {}

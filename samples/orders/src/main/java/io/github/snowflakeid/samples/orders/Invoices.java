package io.github.snowflakeid.samples.orders;

import org.springframework.data.repository.ListCrudRepository;

interface Invoices extends ListCrudRepository<Invoice, InvoiceId> {}

package com.example;

import io.github.snowflakeid.series.DocumentNumber;
import io.github.snowflakeid.series.NumberSeries;
import jakarta.persistence.EntityManager;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class Invoices {
    private final EntityManager entities;
    private final NumberSeries series;

    Invoices(EntityManager entities, @Qualifier("invoice") NumberSeries series) {
        this.entities = entities;
        this.series = series;
    }

    @Transactional
    public Invoice issue(long draftId) {
        Invoice invoice = entities.find(Invoice.class, draftId);
        if (invoice.number == null) {
            DocumentNumber issued = series.scope(invoice.tenant).issue();
            invoice.period = issued.period();
            invoice.number = issued.number();
            invoice.text = issued.text();
            invoice.issuedOn = issued.date();
        }
        return invoice;
    }
}

package io.github.snowflakeid.samples.orders;

import io.github.snowflakeid.series.NumberSeries;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** An invoice begins as a draft, and gets its tenant's next number when it is issued. */
@RestController
class InvoiceController {

    record NewDraft(@Nullable String tenant) {}

    record InvoiceView(
            InvoiceId id,
            String tenant,
            @Nullable String number,
            @Nullable LocalDate issuedOn) {}

    private final Purchases purchases;
    private final Invoices invoices;
    private final NumberSeries series;

    InvoiceController(Purchases purchases, Invoices invoices, @Qualifier("invoice") NumberSeries series) {
        this.purchases = purchases;
        this.invoices = invoices;
        this.series = series;
    }

    /** A real service takes the tenant from the login, and not from the request's body. */
    @PostMapping("/orders/{id}/invoices")
    @ResponseStatus(HttpStatus.CREATED)
    InvoiceView draft(@PathVariable long id, @RequestBody NewDraft request) {
        String tenant = request.tenant();
        if (tenant == null || tenant.isBlank() || tenant.length() > 200) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "Give a tenant of 1 to 200 characters.");
        }
        if (!purchases.existsById(id)) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND);
        }
        return view(invoices.save(new Invoice(tenant, id)));
    }

    /** The number is taken in the transaction that stores it, so a failure leaves no gap. */
    @PostMapping("/invoices/{id}/issue")
    @Transactional
    InvoiceView issue(@PathVariable InvoiceId id) {
        Invoice invoice = invoices.findById(id).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
        if (invoice.number == null) {
            invoice.issueAs(series.scope(invoice.tenant).issue());
        }
        return view(invoice);
    }

    @ExceptionHandler(OptimisticLockingFailureException.class)
    ProblemDetail issuedMeanwhile() {
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.CONFLICT, "Another request has just issued this invoice. Ask again for its number.");
    }

    private static InvoiceView view(Invoice invoice) {
        return new InvoiceView(invoice.id, invoice.tenant, invoice.text, invoice.issuedOn);
    }
}

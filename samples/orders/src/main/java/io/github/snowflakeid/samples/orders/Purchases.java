package io.github.snowflakeid.samples.orders;

import java.util.List;
import org.springframework.data.repository.ListCrudRepository;

interface Purchases extends ListCrudRepository<Purchase, Long> {

    List<Purchase> findByIdBetweenOrderById(long first, long last);
}

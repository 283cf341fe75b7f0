package io.github.snowflakeid.samples.quickstart;

import org.springframework.data.repository.ListCrudRepository;

interface Notes extends ListCrudRepository<Note, Long> {}

package com.example;

import org.springframework.data.repository.CrudRepository;

interface Notes extends CrudRepository<Note, Long> {}

server:
  address: 127.0.0.1
spring:
  application:
    name: id-service
  datasource:
    # By default H2 writes a commit to its file later, so a crash could lose a reservation, and it closes before
    # the counters have given back their unused numbers.
    url: jdbc:h2:file:${DATA_DIR:./id-service-data}/ids;WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE
snowflake:
  counters:
    ticket:
      start: 1

server:
  address: 127.0.0.1
spring:
  application:
    name: orders
  jpa:
    open-in-view: false
    hibernate:
      ddl-auto: update
snowflake:
  series:
    invoice:
      format: "INV-{date:yyyy}-{number:6}"
      reset: yearly
      zone: Europe/Paris
  json:
    string-ids: true
springdoc:
  default-produces-media-type: application/json
management:
  endpoints:
    web:
      exposure:
        include: health,metrics,snowflake
  endpoint:
    health:
      show-details: always

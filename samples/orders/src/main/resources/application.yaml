server:
  address: 127.0.0.1
spring:
  application:
    name: orders
  jpa:
    open-in-view: false
    hibernate:
      ddl-auto: update

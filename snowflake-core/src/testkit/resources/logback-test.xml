<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{20} %msg%n%nopex</pattern>
    </encoder>
  </appender>
  <logger name="io.github.snowflakeid" level="INFO"/>
  <logger name="com.zaxxer.hikari" level="ERROR"/>
  <logger name="org.mariadb" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>com.example</groupId>
    <artifactId>neighbours</artifactId>
    <version>1</version>
  </parent>

  <artifactId>fabric8-vertx4</artifactId>

  <dependencies>
    <dependency>
      <groupId>io.github.snowflakeid</groupId>
      <artifactId>snowflake-spring-boot-starter</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.cloud</groupId>
      <artifactId>spring-cloud-starter-kubernetes-fabric8</artifactId>
      <version>${cloud-kubernetes.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>boot3</id>
      <activation>
        <property>
          <name>boot.generation</name>
          <value>3</value>
        </property>
      </activation>
      <properties>
        <cloud-kubernetes.version>3.3.0</cloud-kubernetes.version>
      </properties>
    </profile>
    <profile>
      <id>boot4</id>
      <activation>
        <property>
          <name>boot.generation</name>
          <value>4</value>
        </property>
      </activation>
      <properties>
        <cloud-kubernetes.version>5.0.0</cloud-kubernetes.version>
      </properties>
    </profile>
  </profiles>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>com.example</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent</relativePath>
  </parent>

  <!-- Applications whose other libraries share Vert.x, gRPC or Netty with jetcd. Each names the starter first, which
       is the worse order: between two versions at the same depth, Maven takes the first. -->
  <artifactId>neighbours</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>fabric8-vertx4</module>
    <module>fabric8-vertx5</module>
    <module>old-grpc</module>
    <module>webflux-lettuce</module>
    <module>checks</module>
  </modules>
</project>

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

  <!-- Applications as users write them. The last module, checks, starts their fat jars. -->
  <artifactId>applications</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>minimal</module>
    <module>lean</module>
    <module>jpa</module>
    <module>data-jdbc</module>
    <module>checks</module>
  </modules>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- The invoker fills in the values between at signs, from the starter's POM. -->
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>@boot.version@</version>
    <relativePath/>
  </parent>

  <groupId>com.example</groupId>
  <artifactId>parent</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <library.tests>@project.basedir@/../snowflake-spring-boot-autoconfigure/src/test</library.tests>
    <core.sources>@project.basedir@/../snowflake-core/src</core.sources>
    <argLine>@matrix.jvm@</argLine>
    <spring-boot.aot.jvmArguments>@matrix.jvm@</spring-boot.aot.jvmArguments>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.github.snowflakeid</groupId>
        <artifactId>snowflake-spring-boot-starter</artifactId>
        <version>@project.version@</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <finalName>app</finalName>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <!-- Where two folders hold the same class, the compiler takes the first. -->
              <sources>
                <source>src/test/boot${boot.generation}</source>
                <source>${library.tests}/java</source>
                <source>${core.sources}/testkit/java</source>
                <source>${core.sources}/test/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- The compiler adds the helpers that these tests use. -->
          <testIncludes>
            <testInclude>com/example/**</testInclude>
          </testIncludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.snowflakeid</groupId>
    <artifactId>snowflake-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../..</relativePath>
  </parent>

  <!-- jetcd asks for Vert.x 5 but also runs on Vert.x 4, whereas fabric8's Kubernetes client needs exactly its own.
       So jetcd's Vert.x must give way to any other. Gradle takes the highest version, so module.json turns jetcd's
       demand into a preference. Maven takes the version nearest to the application. Spring Cloud Kubernetes has
       vertx-core six steps away, and this POM and the one in spacer/ move jetcd's from five steps to seven.
       This one is a jar with no code, because Gradle would put a dependency of type pom on the class path. -->
  <artifactId>snowflake-jetcd</artifactId>
  <!-- do_not_remove: published-with-gradle-metadata (these words make Gradle read module.json) -->
  <name>Snowflake IDs: jetcd</name>
  <description>Brings jetcd to the starter, and lets the application's own Vert.x win over jetcd's.</description>

  <properties>
    <maven.install.skip>false</maven.install.skip>
    <maven.deploy.skip>false</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.snowflakeid</groupId>
      <artifactId>snowflake-jetcd-spacer</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>src/gradle</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- Maven Central wants a Javadoc jar even where there is no code. -->
          <execution>
            <id>javadoc</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>javadoc</classifier>
              <excludes>module.json</excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>testkit</id>
            <phase>none</phase>
          </execution>
          <execution>
            <goals>
              <goal>attach-artifact</goal>
            </goals>
            <configuration>
              <artifacts>
                <artifact>
                  <file>${project.build.outputDirectory}/module.json</file>
                  <type>module</type>
                </artifact>
              </artifacts>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <keepCommentsInPom>true</keepCommentsInPom>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

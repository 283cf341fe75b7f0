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

  <!-- Maven puts on the module path only the jars that a descriptor requires, so one "requires" reaches two jars only
       through a descriptor that names both. Neither jar can be that descriptor: as an explicit module, it could not
       read the optional libraries that an application leaves on the class path. -->
  <artifactId>snowflake-module</artifactId>
  <name>Snowflake IDs: module descriptor</name>
  <description>Lets "requires io.github.snowflakeid" read both the core and the auto-configuration.</description>

  <properties>
    <maven.install.skip>false</maven.install.skip>
    <maven.deploy.skip>false</maven.deploy.skip>
    <stand-ins>${project.build.directory}/stand-ins</stand-ins>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <!-- The auto-configuration depends on this jar, so the descriptor is compiled against empty stand-ins. -->
        <executions>
          <execution>
            <id>stand-in-core</id>
            <phase>process-sources</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>${project.basedir}/src/stand-ins/core</compileSourceRoots>
              <outputDirectory>${stand-ins}/core</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>stand-in-spring</id>
            <phase>process-sources</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>${project.basedir}/src/stand-ins/spring</compileSourceRoots>
              <outputDirectory>${stand-ins}/spring</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.self="override">
                <arg>--module-path=${stand-ins}/core${path.separator}${stand-ins}/spring</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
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
              <classesDirectory>src/main/java</classesDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

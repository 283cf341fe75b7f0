module com.example {
    requires io.github.snowflakeid.core;
    requires io.github.snowflakeid.spring;
    requires spring.boot;
    requires spring.boot.autoconfigure;
    requires spring.context;

    opens com.example;
}

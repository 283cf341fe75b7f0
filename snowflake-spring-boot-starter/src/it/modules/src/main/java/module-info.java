module com.example {
    requires io.github.snowflakeid;
    requires spring.boot;
    requires spring.boot.autoconfigure;
    requires spring.context;

    opens com.example;
}

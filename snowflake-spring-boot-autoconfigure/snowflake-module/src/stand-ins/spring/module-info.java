module io.github.snowflakeid.spring {}

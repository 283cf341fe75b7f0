module io.github.snowflakeid.core {}

/** The whole library, under the name that it had as one jar. */
module io.github.snowflakeid {
    requires transitive io.github.snowflakeid.core;
    requires transitive io.github.snowflakeid.spring;
}

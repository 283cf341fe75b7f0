databaseChangeLog:
  - changeSet:
      id: snowflake-worker
      author: snowflake
      changes:
        - sqlFile:
            path: io/github/snowflakeid/worker/jdbc/schema.sql

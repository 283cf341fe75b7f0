# Sourced by the test commands: runs Maven, and then lists the tests that were skipped for want of a program.
maven_tests() {
  SNOWFLAKE_SKIPPED=$(mktemp)
  export SNOWFLAKE_SKIPPED
  trap 'rm -f "$SNOWFLAKE_SKIPPED"' EXIT
  mvn -B -ntp "$@"
  sort -u "$SNOWFLAKE_SKIPPED" | sed 's/^/NOT RUN: the tests that need /'
}

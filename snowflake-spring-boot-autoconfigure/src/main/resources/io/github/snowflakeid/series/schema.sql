CREATE TABLE IF NOT EXISTS snowflake_series (
    series_name VARCHAR(32) NOT NULL,
    scope_key   VARCHAR(65) NOT NULL,
    reset_rule  VARCHAR(16) NOT NULL,
    period_key  VARCHAR(10) NOT NULL,
    last_number BIGINT      NOT NULL,
    PRIMARY KEY (series_name, scope_key, reset_rule, period_key)
) /*! ENGINE=InnoDB */;

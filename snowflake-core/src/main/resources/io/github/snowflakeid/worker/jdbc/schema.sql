CREATE TABLE IF NOT EXISTS snowflake_worker (
    namespace   VARCHAR(128) NOT NULL,
    entry_key   VARCHAR(32)  NOT NULL,
    entry_value VARCHAR(255) NOT NULL,
    PRIMARY KEY (namespace, entry_key)
) /*! ENGINE=InnoDB */;

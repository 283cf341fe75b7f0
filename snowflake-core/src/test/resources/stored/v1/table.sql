CREATE TABLE IF NOT EXISTS snowflake_worker (
    namespace   VARCHAR(128) NOT NULL,
    entry_key   VARCHAR(32)  NOT NULL,
    entry_value VARCHAR(255) NOT NULL,
    PRIMARY KEY (namespace, entry_key)
);
INSERT INTO snowflake_worker VALUES ('^orders', 'layout', 'snowflake-layout/1 1288834974657-1ms-t41n10s12');
INSERT INTO snowflake_worker VALUES ('^orders', 'marks/0', 'snowflake-mark/1 until=1767225900000 token=0123456789abcdef0123456789abcdef held');
INSERT INTO snowflake_worker VALUES ('^orders', 'marks/1', 'snowflake-mark/1 until=1767225605000 token=0123456789abcdef0123456789abcdef released');

-- Snowflake IDs under worker ID ${worker}, which no application and no other schema of this database may use.
-- Layout: ${layout}

DO $$
DECLARE
    claim CONSTANT text := '${signature} node=${worker}';
    own CONSTANT text := format('%I.snowflake_id_seq', current_schema());
    recorded text;
    other regclass;
    held boolean;
BEGIN
    -- Migrations of several schemas take turns here, so that each sees what the one before it made.
    PERFORM pg_advisory_xact_lock(1397641047, 2);

    -- Its value is a tick, with a count in the low ${countBits} bits. It only rises, so no clock can repeat an ID.
    CREATE SEQUENCE IF NOT EXISTS snowflake_id_seq AS bigint CACHE 1 NO CYCLE;

    recorded := obj_description(own::regclass, 'pg_class');
    IF recorded NOT LIKE '${signature} %' THEN
        RAISE EXCEPTION 'snowflake_next_id() has another layout (%), and IDs of two layouts can collide.', recorded
            USING HINT = 'Make this script with that layout.';
    END IF;
    SELECT oid INTO other FROM pg_class
        WHERE relname = 'snowflake_id_seq' AND oid <> own::regclass AND obj_description(oid, 'pg_class') = claim;
    IF FOUND THEN
        RAISE EXCEPTION 'The sequence % already makes IDs under worker ID ${worker}, so % would repeat them.', other, own
            USING HINT = 'Call the snowflake_next_id() of that schema, or make a script with another worker ID for this one.';
    END IF;
    FOR other IN SELECT oid FROM pg_class WHERE relname = 'snowflake_worker' AND relkind IN ('r', 'p') LOOP
        BEGIN
            EXECUTE format($query$SELECT EXISTS (SELECT FROM %s WHERE entry_key = 'marks/${worker}'
                AND substring(entry_value FROM 'until=([0-9]+)')::numeric > extract(epoch FROM clock_timestamp()) * 1000)$query$,
                other) INTO held;
        EXCEPTION WHEN insufficient_privilege THEN
            RAISE EXCEPTION 'This role cannot read %, which tells whether an application holds worker ID ${worker}.', other
                USING HINT = 'Grant it SELECT on that table, and USAGE on its schema.';
        END;
        IF held THEN
            RAISE EXCEPTION 'An application holds worker ID ${worker} in %.', other
                USING HINT = 'Leave it out of the pool with snowflake.max-worker-id, and roll that out first.';
        END IF;
    END LOOP;

    -- Applications read this at start-up, and refuse to start if they could take the worker ID.
    EXECUTE format('COMMENT ON SEQUENCE %s IS %L', own, claim);

    -- Calls of an earlier version may still run while this replaces it. So the language, the advisory lock and the meaning
    -- of the sequence's value must stay as they are.
    EXECUTE format('CREATE OR REPLACE FUNCTION snowflake_next_id() RETURNS bigint LANGUAGE plpgsql VOLATILE AS %L', format($body$
    DECLARE
        source regclass := %2$L::oid;
        taken bigint;
        millis double precision;
        tick bigint;
    BEGIN
        -- A renamed schema changes the sequence's name, and a restored or copied one its OID. Its comment then finds it.
        IF to_regclass(%1$L) IS DISTINCT FROM source THEN
            SELECT min(c.oid), count(*) INTO source, taken
                FROM pg_catalog.pg_class c JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.classoid = c.tableoid
                WHERE c.relname = 'snowflake_id_seq' AND d.description = %3$L;
            IF taken <> 1 THEN
                RAISE EXCEPTION 'Worker ID ${worker} needs exactly one snowflake_id_seq in this database, but %% have it in their comment.', taken
                    USING HINT = 'Run the script of snowflake_next_id() again, with a worker ID of its own for each schema.';
            END IF;
        END IF;
        taken := nextval(source);
        -- The usual call ends after this test: its count fits, and its tick is neither over nor 10 seconds ahead.
        IF taken & ${spareMask} <> 0
                OR abs(date_part('epoch', clock_timestamp()) * 1000 - ((taken >> ${countBits}) * ${tick} + (${epoch} + ${tick} - 5000))) >= 5000 THEN
            millis := date_part('epoch', clock_timestamp()) * 1000 - ${epoch};
            IF (taken >> ${countBits}) * ${tick} - millis > 10000 AND current_setting('snowflake.warned_ahead', true) IS DISTINCT FROM 'on' THEN
                PERFORM set_config('snowflake.warned_ahead', 'on', false);
                RAISE WARNING 'snowflake_next_id() dates its IDs %%, which is ahead of the clock. They are still unique.',
                        to_timestamp(((taken >> ${countBits}) * ${tick} + ${epoch}) / 1000.0)
                    USING HINT = 'The clock is behind, or was ahead. See "After a clock that was far ahead" in ids-in-sql.md.';
            END IF;
            -- A count beyond the layout's sequence is never used. So nextval alone never enters a tick: only setval does,
            -- under the lock, and it cannot go back over a value that was used. That takes fewer cancelled calls while one
            -- call holds the lock than there are spare counts, which is 65,536 at least.
            IF taken & ${spareMask} <> 0 OR millis >= ((taken >> ${countBits}) + 1) * ${tick} THEN
                -- The exception frees the lock at once, as a cancellation does. Neither undoes a change of the sequence.
                BEGIN
                    PERFORM pg_advisory_xact_lock(1397641047, 1);
                    taken := nextval(source);
                    millis := date_part('epoch', clock_timestamp()) * 1000 - ${epoch};
                    tick := floor(millis / ${tick});
                    IF taken & ${spareMask} <> 0 THEN
                        tick := greatest(tick, (taken >> ${countBits}) + 1);
                        -- Writers that outrun the layout by 250 ms all wait behind the lock, for up to a tick each time.
                        IF tick * ${tick} - millis > 250 THEN
                            PERFORM pg_sleep(least(tick * ${tick} - millis - 250, ${tick}) / 1000);
                        END IF;
                        taken := setval(source, least(tick, ${lastTick}::bigint + 1) << ${countBits});
                    ELSIF taken >> ${countBits} < tick THEN
                        -- A busy sequence goes up to 8 ms ahead of the clock, so that few calls come here. The count starts
                        -- anywhere in its lowest quarter, so that the low bits of IDs vary at a low rate too.
                        tick := greatest(tick, (taken >> ${countBits}) + 8 / ${tick});
                        taken := setval(source, (least(tick, ${lastTick}::bigint + 1) << ${countBits}) | (hashfloat8(millis) & (${sequenceMask} >> 2)));
                    END IF;
                    RAISE SQLSTATE 'SF000';
                EXCEPTION WHEN SQLSTATE 'SF000' THEN
                END;
            END IF;
        END IF;
        RETURN ((taken >> ${countBits}) << ${timeShift}) | ((taken & ${sequenceMask}) << ${sequenceShift}) | ${nodeBits};
    END
    $body$, own, own::regclass::oid, claim));

    CREATE OR REPLACE FUNCTION snowflake_time(id bigint) RETURNS timestamptz
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $body$
        SELECT timestamptz 'epoch' + ((id >> ${timeShift}) * ${tick} + ${epoch}) * interval '1 millisecond'
    $body$;

    -- A time outside the layout counts as its first or its last tick.
    CREATE OR REPLACE FUNCTION snowflake_min_id(at_time timestamptz) RETURNS bigint
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $body$
        SELECT least(greatest(floor((extract(epoch FROM at_time)::numeric * 1000 - ${epoch}) / ${tick}), 0), ${lastTick})::bigint
            << ${timeShift}
    $body$;
END
$$;

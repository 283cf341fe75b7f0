-- Snowflake IDs under worker ID ${worker}, which no application may use.
-- Layout: ${layout}

-- Its value is an ID's tick and sequence number as one number. It only rises, so no clock can repeat an ID.
CREATE SEQUENCE IF NOT EXISTS snowflake_id_seq AS bigint MAXVALUE ${highest} CACHE 1 NO CYCLE;

DO $$
DECLARE
    recorded text := obj_description('snowflake_id_seq'::regclass, 'pg_class');
BEGIN
    IF recorded NOT LIKE '${signature} %' THEN
        RAISE EXCEPTION 'snowflake_next_id() has another layout (%), and IDs of two layouts can collide.', recorded
            USING HINT = 'Make this script with that layout.';
    END IF;
    IF to_regclass('snowflake_worker') IS NOT NULL THEN
        IF EXISTS (SELECT FROM snowflake_worker WHERE namespace = 'default' AND entry_key = 'marks/${worker}'
                AND substring(entry_value FROM 'until=([0-9]+)')::numeric > extract(epoch FROM clock_timestamp()) * 1000) THEN
            RAISE EXCEPTION 'An application holds worker ID ${worker}.'
                USING HINT = 'Leave it out of the pool with snowflake.max-worker-id, and roll that out first.';
        END IF;
    END IF;

    -- Applications read this at start-up, and refuse to start if they could take the worker ID.
    COMMENT ON SEQUENCE snowflake_id_seq IS '${signature} node=${worker}';

    CREATE OR REPLACE FUNCTION snowflake_next_id() RETURNS bigint
    LANGUAGE plpgsql VOLATILE SET search_path FROM CURRENT AS $body$
    DECLARE
        tick bigint := floor((date_part('epoch', clock_timestamp()) * 1000 - ${epoch}) / ${tick});
        taken bigint;
    BEGIN
        -- Taking a value and raising the sequence to the clock are one step under the lock. The exception frees the
        -- lock at once, and so does a cancellation. Neither undoes what happened to the sequence.
        BEGIN
            PERFORM pg_advisory_xact_lock(1397641047, 1);
            taken := nextval('snowflake_id_seq');
            IF taken >> ${sequenceBits} < tick THEN
                taken := setval('snowflake_id_seq', least(tick, ${lastTick} + 1) << ${sequenceBits});
            END IF;
            RAISE SQLSTATE 'SF000';
        EXCEPTION WHEN SQLSTATE 'SF000' THEN
        END;
        -- A writer that outruns the layout by more than 250 ms rests for a tick, so that timestamps stay true.
        IF taken & ${sequenceMask} = 0 AND ((taken >> ${sequenceBits}) - tick) * ${tick} > 250 THEN
            PERFORM pg_sleep(${tick} / 1000.0);
        END IF;
        RETURN ((taken >> ${sequenceBits}) << ${timeShift}) | ((taken & ${sequenceMask}) << ${sequenceShift}) | ${nodeBits};
    END
    $body$;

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

-- Snowflake IDs under worker ID ${worker}, which no application may use.
-- Layout: ${layout}

-- Its value is a tick, with a count in the low ${countBits} bits. It only rises, so no clock can repeat an ID.
CREATE SEQUENCE IF NOT EXISTS snowflake_id_seq AS bigint CACHE 1 NO CYCLE;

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

    -- The function names the sequence with its schema, so that a caller's search path cannot lead it to another.
    EXECUTE format($create$
    CREATE OR REPLACE FUNCTION snowflake_next_id() RETURNS bigint LANGUAGE plpgsql VOLATILE AS $body$
    DECLARE
        taken bigint := nextval(%1$L);
        tick bigint;
    BEGIN
        -- A count beyond the layout's sequence is never used. So nextval alone never enters a tick: only setval does,
        -- under the lock, and it cannot go back over a value that was used. That takes fewer cancelled calls while one
        -- call holds the lock than there are spare counts, which is 65,536 at least.
        IF taken & ${spareMask} <> 0
                OR date_part('epoch', clock_timestamp()) * 1000 >= (taken >> ${countBits}) * ${tick} + (${epoch} + ${tick}) THEN
            -- The exception frees the lock at once, as a cancellation does. Neither undoes a change of the sequence.
            BEGIN
                tick := floor((date_part('epoch', clock_timestamp()) * 1000 - ${epoch}) / ${tick});
                PERFORM pg_advisory_xact_lock(1397641047, 1);
                taken := nextval(%1$L);
                IF taken & ${spareMask} <> 0 OR taken >> ${countBits} < tick THEN
                    -- A busy sequence goes up to 8 ms ahead of the clock, so that few calls come here.
                    taken := greatest(tick, (taken >> ${countBits}) + CASE WHEN taken & ${spareMask} = 0 THEN 8 / ${tick} ELSE 1 END);
                    taken := setval(%1$L, least(taken, ${lastTick}::bigint + 1) << ${countBits});
                END IF;
                RAISE SQLSTATE 'SF000';
            EXCEPTION WHEN SQLSTATE 'SF000' THEN
            END;
            -- A writer that outruns the layout by more than 250 ms rests for a tick, so that timestamps stay true.
            IF ((taken >> ${countBits}) - tick) * ${tick} > 250 THEN
                PERFORM pg_sleep(${tick} / 1000.0);
            END IF;
        END IF;
        RETURN ((taken >> ${countBits}) << ${timeShift}) | ((taken & ${sequenceMask}) << ${sequenceShift}) | ${nodeBits};
    END
    $body$
    $create$, format('%I.snowflake_id_seq', current_schema()));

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

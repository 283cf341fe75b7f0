CREATE FUNCTION public.snowflake_min_id(at_time timestamp with time zone) RETURNS bigint
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    AS $$
        SELECT least(greatest(floor((extract(epoch FROM at_time)::numeric * 1000 - 1288834974657) / 1), 0), 2199023255551)::bigint
            << 22
    $$;
CREATE FUNCTION public.snowflake_next_id() RETURNS bigint
    LANGUAGE plpgsql
    AS $$
    DECLARE
        taken bigint := nextval('public.snowflake_id_seq');
        tick bigint;
    BEGIN
        -- A count beyond the layout's sequence is never used. So nextval alone never enters a tick: only setval does,
        -- under the lock, and it cannot go back over a value that was used. That takes fewer cancelled calls while one
        -- call holds the lock than there are spare counts, which is 65,536 at least.
        IF taken & 4190208 <> 0
                OR date_part('epoch', clock_timestamp()) * 1000 >= (taken >> 22) * 1 + (1288834974657 + 1) THEN
            -- The exception frees the lock at once, as a cancellation does. Neither undoes a change of the sequence.
            BEGIN
                tick := floor((date_part('epoch', clock_timestamp()) * 1000 - 1288834974657) / 1);
                PERFORM pg_advisory_xact_lock(1397641047, 1);
                taken := nextval('public.snowflake_id_seq');
                IF taken & 4190208 <> 0 OR taken >> 22 < tick THEN
                    -- A busy sequence goes up to 8 ms ahead of the clock, so that few calls come here.
                    taken := greatest(tick, (taken >> 22) + CASE WHEN taken & 4190208 = 0 THEN 8 / 1 ELSE 1 END);
                    taken := setval('public.snowflake_id_seq', least(taken, 2199023255551::bigint + 1) << 22);
                END IF;
                RAISE SQLSTATE 'SF000';
            EXCEPTION WHEN SQLSTATE 'SF000' THEN
            END;
            -- A writer that outruns the layout by more than 250 ms rests for a tick, so that timestamps stay true.
            IF ((taken >> 22) - tick) * 1 > 250 THEN
                PERFORM pg_sleep(1 / 1000.0);
            END IF;
        END IF;
        RETURN ((taken >> 22) << 22) | ((taken & 4095) << 0) | 4190208;
    END
    $$;
CREATE FUNCTION public.snowflake_time(id bigint) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    AS $$
        SELECT timestamptz 'epoch' + ((id >> 22) * 1 + 1288834974657) * interval '1 millisecond'
    $$;
CREATE TABLE public.purchase (
    id bigint DEFAULT public.snowflake_next_id() NOT NULL
);
CREATE SEQUENCE public.snowflake_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
COMMENT ON SEQUENCE public.snowflake_id_seq IS 'snowflake-sql/1 epoch=1288834974657 tick=1 bits=41+10+12<<0 node=1023';
INSERT INTO public.purchase VALUES (7428963422189907968);
INSERT INTO public.purchase VALUES (7428963422223462400);
INSERT INTO public.purchase VALUES (7428963422223462401);
SELECT pg_catalog.setval('public.snowflake_id_seq', 7428963422219272193, true);
ALTER TABLE ONLY public.purchase
    ADD CONSTRAINT purchase_pkey PRIMARY KEY (id);

COMMENT ON SCHEMA public IS '';
CREATE TABLE public.snowflake_series (
    series_name character varying(32) NOT NULL,
    scope_key character varying(65) NOT NULL,
    reset_rule character varying(16) NOT NULL,
    period_key character varying(10) NOT NULL,
    last_number bigint NOT NULL
);
INSERT INTO public.snowflake_series VALUES ('invoice', '-', 'never', 'all', 100);
INSERT INTO public.snowflake_series VALUES ('invoice', 'A_shop_A_shop_A_shop_A_shop_A_sh.d3494a5fec262980e39fd55f610653a4', 'never', 'all', 100);
INSERT INTO public.snowflake_series VALUES ('creditnote', 'M_ller.06d8f3a9982b9fbe67e0646e5ba93fc5', 'yearly--04-01', '2026', 1);
INSERT INTO public.snowflake_series VALUES ('order', '-', 'yearly', '2027', 1);
INSERT INTO public.snowflake_series VALUES ('payslip', '-', 'monthly', '2027-03', 1);
INSERT INTO public.snowflake_series VALUES ('receipt', '-', 'daily', '2027-03-31', 1);
ALTER TABLE ONLY public.snowflake_series
    ADD CONSTRAINT snowflake_series_pkey PRIMARY KEY (series_name, scope_key, reset_rule, period_key);
REVOKE USAGE ON SCHEMA public FROM PUBLIC;

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.evaluations (
    seq bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    external_key text COLLATE pg_catalog."C",
    session_id text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL,
    verdict text NOT NULL,
    severity text NOT NULL,
    codes text[] NOT NULL,
    note text NOT NULL,
    verifier_evaluation text NOT NULL,
    answer text NOT NULL
);
ALTER TABLE public.evaluations ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.evaluations_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.invocations (
    seq bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    external_key text COLLATE pg_catalog."C",
    session_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    tool_name text NOT NULL,
    origin text NOT NULL,
    failed boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    format text NOT NULL,
    arguments text NOT NULL,
    result text NOT NULL,
    retrieval_details text NOT NULL
);
ALTER TABLE public.invocations ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.invocations_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.sayswho_schema (
    version integer NOT NULL
);
CREATE TABLE public.tokens (
    id text NOT NULL,
    hash text NOT NULL,
    project text NOT NULL,
    scopes text NOT NULL,
    name text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    revoked boolean NOT NULL
);
INSERT INTO public.evaluations OVERRIDING SYSTEM VALUE VALUES (1, 'eval_p5pa2yf6', '', NULL, 's', '2026-12-25 08:59:59.876+00', 'PASS', 'pass', '{verified}', '', '{"verdict":"PASS","gatekeeper_result":{"severity":"pass","warnings":[],"checked_bindings":[{"claim":0,"line":2,"source_invocation_id":"inv_cxkqx7p6","tool_name":"query_logs","raw_path":"$.logs[0]","evidence_excerpt":"pool full after 30000ms","origin":"manual","failed":false,"severity":"pass","code":"verified","message":"the excerpt is at inv_cxkqx7p6 $.logs[0]"}]}}', '> pool full after 30000ms
> --- `inv_cxkqx7p6` `$.logs[0]`
');
INSERT INTO public.evaluations OVERRIDING SYSTEM VALUE VALUES (2, 'eval_9t3ctaaj', '', NULL, 's', '2026-12-25 08:59:59.912+00', 'REJECT', 'reject', '{excerpt_mismatch}', '', '{"gatekeeper_result":{"severity":"reject","warnings":[],"checked_bindings":[{"claim":0,"line":2,"source_invocation_id":"inv_cxkqx7p6","tool_name":"query_logs","raw_path":"$.logs[0]","evidence_excerpt":"pool full after 3000ms","origin":"manual","failed":false,"severity":"reject","code":"excerpt_mismatch","message":"the quote is not in inv_cxkqx7p6 $.logs[0]: it has \"3000ms\" where the source has \"30000ms\"","hint":"copy the words from the result exactly, or drop the claim","nearest":"pool full after 30000ms"}]}}', '> pool full after 3000ms
> --- `inv_cxkqx7p6` `$.logs[0]`
');
INSERT INTO public.evaluations OVERRIDING SYSTEM VALUE VALUES (3, 'eval_c4nxb0am', '', NULL, 's', '2026-12-25 08:59:59.945+00', 'LOW_CONFID', 'low_confid', '{no_evidence}', '', '{"gatekeeper_result":{"severity":"low_confid","warnings":[],"checked_bindings":[{"claim":0,"statement":"It cites nothing","severity":"low_confid","code":"no_evidence","message":"the claim cites nothing","hint":"add the evidence that it rests on, or drop it"}]}}', '{"claims": [{"statement": "It cites nothing", "evidence": []}]}');
INSERT INTO public.invocations OVERRIDING SYSTEM VALUE VALUES (1, 'inv_cxkqx7p6', '', '8ea082e2bed593313a479d5ca43f6a3d', 's', 'tool', 'query_logs', 'manual', false, '2026-12-25 08:59:59.765+00', 'json', '', '{"logs":["pool full after 30000ms",{"active":50,"ratio":1.10,"city":"Zürich","password":"[REDACTED]"}]}', '[{"raw_path":"$.logs[0]","text":"pool full after 30000ms"},{"raw_path":"$.logs[1]","text":"{\"active\":50,\"ratio\":1.10,\"city\":\"Zürich\",\"password\":\"[REDACTED]\"}"}]');
INSERT INTO public.invocations OVERRIDING SYSTEM VALUE VALUES (2, 'inv_gk7zb6ky', '', NULL, 's', 'tool', 'shell', 'run', true, '2026-12-25 08:59:59.792+00', 'text', '{"command":"ping db"}', 'no such host
', '[{"raw_path":"$","text":"no such host\n"}]');
INSERT INTO public.invocations OVERRIDING SYSTEM VALUE VALUES (3, 'inv_2hakcww9', '', NULL, '', 'tool', 'unowned', 'manual', false, '2026-12-25 08:59:59.809+00', 'none', '', '', '[]');
INSERT INTO public.invocations OVERRIDING SYSTEM VALUE VALUES (4, 'inv_v4mez3zr', '', '3f0c604666089009a258c26ef2b5f20a', 's', 'prompt', '', 'hook', false, '2026-12-25 08:59:59.84+00', 'text', '', 'Why is the pool full?', '[]');
INSERT INTO public.sayswho_schema VALUES (1);
INSERT INTO public.tokens VALUES ('tok_bax7qwvapq', 'a891305188fdbd5670c4f043be3176693b29c0f6e195369eddeda27512fa57fd', '', 'gate,read,record', '', '2026-12-25 09:00:00.881+00', false);
SELECT pg_catalog.setval('public.evaluations_seq_seq', 3, true);
SELECT pg_catalog.setval('public.invocations_seq_seq', 4, true);
ALTER TABLE ONLY public.evaluations
    ADD CONSTRAINT evaluations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.invocations
    ADD CONSTRAINT invocations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sayswho_schema
    ADD CONSTRAINT sayswho_schema_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX evaluations_by_key ON public.evaluations USING btree (external_key, ((project || ''::text))) WHERE (external_key IS NOT NULL);
CREATE INDEX evaluations_by_session ON public.evaluations USING btree (session_id, ((project || ''::text)), seq);
CREATE INDEX evaluations_by_time ON public.evaluations USING btree (created_at);
CREATE INDEX evaluations_in_order ON public.evaluations USING btree (project, seq);
CREATE UNIQUE INDEX invocations_by_key ON public.invocations USING btree (external_key, ((project || ''::text)), session_id) WHERE (external_key IS NOT NULL);
CREATE INDEX invocations_by_session ON public.invocations USING btree (session_id, ((project || ''::text)), seq);
CREATE INDEX invocations_by_time ON public.invocations USING btree (created_at);
CREATE INDEX invocations_in_order ON public.invocations USING btree (project, seq);

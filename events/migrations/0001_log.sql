CREATE FUNCTION now_ms() RETURNS bigint LANGUAGE sql VOLATILE
AS $$ SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint $$;

CREATE TABLE events (
    stream text COLLATE "C" NOT NULL,
    version integer NOT NULL CHECK (version > 0),
    type text NOT NULL,
    hash text NOT NULL,
    -- The exact text that was hashed. jsonb would reorder its keys.
    canonical text NOT NULL,
    PRIMARY KEY (stream, version)
);

CREATE FUNCTION refuse_to_change_events() RETURNS trigger LANGUAGE plpgsql
AS $$
BEGIN
    RAISE EXCEPTION 'events are immutable: % is refused', TG_OP
        USING ERRCODE = 'restrict_violation';
END
$$;

CREATE TRIGGER events_are_immutable BEFORE UPDATE OR DELETE OR TRUNCATE ON events
FOR EACH STATEMENT EXECUTE FUNCTION refuse_to_change_events();

-- Rows live for milliseconds, so dead ones must be cleared far sooner than by default.
CREATE TABLE jobs (
    kind text NOT NULL,
    stream text COLLATE "C" NOT NULL,
    queue text NOT NULL,
    version integer NOT NULL,
    priority integer NOT NULL,
    due bigint NOT NULL,
    requests bigint NOT NULL DEFAULT 1,
    attempts integer NOT NULL DEFAULT 0,
    lease uuid,
    leased_until bigint NOT NULL DEFAULT 0,
    error text,
    PRIMARY KEY (kind, stream)
) WITH (fillfactor = 70, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);

CREATE INDEX jobs_by_urgency ON jobs (queue, priority, due);

ALTER TABLE players ADD suspended bigint;

CREATE TABLE counters (
    name text NOT NULL,
    label text NOT NULL,
    total bigint NOT NULL,
    PRIMARY KEY (name, label)
) WITH (fillfactor = 50);

-- Unlogged: what these two hold is worth nothing after a crash, and is left out of a backup.
CREATE UNLOGGED TABLE workers (
    name text PRIMARY KEY,
    queue text NOT NULL,
    host text NOT NULL,
    seen bigint NOT NULL
);

CREATE UNLOGGED TABLE password_tries (key bytea PRIMARY KEY, forgiven bigint NOT NULL);
CREATE INDEX password_tries_by_age ON password_tries (forgiven);

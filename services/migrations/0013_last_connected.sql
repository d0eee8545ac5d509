-- When each player last had an event stream open. Rows are kept for an hour.
CREATE UNLOGGED TABLE last_connected (
    player text PRIMARY KEY REFERENCES players,
    seen bigint NOT NULL
) WITH (fillfactor = 40);

-- For each web process that has moves in hand: when the oldest of them arrived.
CREATE UNLOGGED TABLE arrivals (process text PRIMARY KEY, arrived bigint NOT NULL, seen bigint NOT NULL);

-- A player's moves in a game, as evidence of help. It is private, and can be made again.
CREATE TABLE move_measures (
    player text NOT NULL REFERENCES players,
    game text NOT NULL,
    -- Of the way of measuring.
    version integer NOT NULL,
    moves json NOT NULL DEFAULT '[]',
    -- When the last move was measured. Null until then.
    measured bigint,
    PRIMARY KEY (player, game)
);
CREATE INDEX move_measures_by_time ON move_measures (measured);

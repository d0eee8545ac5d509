-- A bot is paired until `until`, which it keeps putting off.
CREATE TABLE ladder_seats (
    player text PRIMARY KEY REFERENCES players,
    version text NOT NULL,
    until bigint NOT NULL,
    waiting_since bigint NOT NULL
);

-- Which versions played a game. A house bot's is empty.
CREATE TABLE ladder_games (
    game text COLLATE "C" PRIMARY KEY,
    created bigint NOT NULL,
    black text NOT NULL REFERENCES players,
    black_version text NOT NULL,
    white text NOT NULL REFERENCES players,
    white_version text NOT NULL,
    is_over boolean NOT NULL DEFAULT false,
    -- A colour, if the game counts.
    winner text
);
CREATE INDEX ladder_games_by_age ON ladder_games (created, game);
CREATE INDEX ladder_games_by_black ON ladder_games (black);
CREATE INDEX ladder_games_by_white ON ladder_games (white);
CREATE INDEX running_ladder_games ON ladder_games (game) WHERE NOT is_over;

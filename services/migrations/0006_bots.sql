CREATE TABLE bot_counts (
    level text PRIMARY KEY,
    moves bigint NOT NULL,
    thinking_ms bigint NOT NULL,
    positions bigint NOT NULL,
    fallbacks bigint NOT NULL
);

-- What a web server asks of the bot workers, which alone have the kernels. Kept for minutes.
CREATE UNLOGGED TABLE questions (
    id text PRIMARY KEY,
    question json NOT NULL,
    answer json,
    asked bigint NOT NULL DEFAULT now_ms()
);
CREATE INDEX questions_by_age ON questions (asked);

CREATE TABLE reviews (game text PRIMARY KEY, plies json NOT NULL, is_done boolean NOT NULL);

CREATE TABLE problems (
    id text PRIMARY KEY,
    grade integer NOT NULL,
    difficulty integer NOT NULL,
    problem json NOT NULL,
    game text
);
CREATE INDEX problems_by_difficulty ON problems (difficulty, id);

CREATE TABLE daily_problems (day integer PRIMARY KEY, problem text NOT NULL REFERENCES problems);

CREATE TABLE mined_games (game text PRIMARY KEY);

CREATE INDEX unfinished_games_by_black ON games (black) WHERE status IN ('invited', 'playing');
CREATE INDEX unfinished_games_by_white ON games (white) WHERE status IN ('invited', 'playing');

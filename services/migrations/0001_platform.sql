-- What the log must not hold: personal data, secrets and free text.

CREATE TABLE players (
    id text PRIMARY KEY,
    name text NOT NULL,
    -- The name without its case and width, by which it is unique and is looked up.
    name_key text COLLATE "C" NOT NULL UNIQUE,
    password_hash text,
    created bigint NOT NULL DEFAULT now_ms()
);

INSERT INTO players (id, name, name_key)
SELECT name, name, name
FROM unnest(ARRAY['bot-novice', 'bot-casual', 'bot-club', 'bot-expert', 'bot-champion']) AS name;

CREATE TABLE tokens (
    id text PRIMARY KEY,
    player text NOT NULL REFERENCES players,
    hash bytea NOT NULL UNIQUE,
    label text,
    created bigint NOT NULL DEFAULT now_ms(),
    revoked bigint
);
CREATE INDEX tokens_by_player ON tokens (player);

CREATE TABLE seeds (game text PRIMARY KEY, seed bytea NOT NULL);

CREATE TABLE texts (hash text PRIMARY KEY, salt bytea NOT NULL, text text NOT NULL);

CREATE TABLE public_keys (
    id text PRIMARY KEY,
    key bytea NOT NULL,
    created bigint NOT NULL DEFAULT now_ms()
);

CREATE TABLE heartbeat (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    beat bigint NOT NULL
);
INSERT INTO heartbeat (beat) VALUES (now_ms());

CREATE TABLE outages (began bigint NOT NULL, ended bigint PRIMARY KEY);

-- Projections. `wyps rebuild` makes every row again from the log.

CREATE TABLE games (
    stream text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL,
    document json NOT NULL,
    created bigint NOT NULL,
    status text NOT NULL,
    variant text NOT NULL,
    size integer NOT NULL,
    black text,
    white text,
    to_move text,
    is_open boolean NOT NULL,
    tournament text
);
CREATE INDEX games_by_age ON games (created, stream);
CREATE INDEX games_by_status ON games (status, created, stream);
CREATE INDEX games_by_black ON games (black, created, stream);
CREATE INDEX games_by_white ON games (white, created, stream);
CREATE INDEX games_by_turn ON games (to_move, created, stream) WHERE to_move IS NOT NULL;
CREATE INDEX games_by_tournament ON games (tournament) WHERE tournament IS NOT NULL;

CREATE TABLE tournaments (
    stream text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL,
    document json NOT NULL,
    created bigint NOT NULL,
    status text NOT NULL,
    format text NOT NULL,
    variant text NOT NULL,
    director text NOT NULL,
    entrants text[] NOT NULL
);
CREATE INDEX tournaments_by_age ON tournaments (created, stream);
CREATE INDEX tournaments_by_entrant ON tournaments USING gin (entrants);

CREATE TABLE ratings (
    stream text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL,
    document json NOT NULL,
    player text NOT NULL,
    variant text NOT NULL
);
CREATE INDEX ratings_by_player ON ratings (player);

-- Finds whether a game has been rated, however long a player's stream has grown.
CREATE INDEX rating_events_by_game ON events ((canonical::json #>> '{body,game}'))
WHERE stream LIKE 'rating/%';

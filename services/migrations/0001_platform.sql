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

-- Codes that are sent as links: to claim an account, confirm an address or reset a password.
CREATE TABLE codes (
    player text NOT NULL REFERENCES players,
    purpose text NOT NULL,
    hash bytea NOT NULL UNIQUE,
    issued bigint NOT NULL,
    expires bigint,
    PRIMARY KEY (player, purpose)
);

-- Accounts that a roster made, with the tournament or league and the director who uploaded it.
CREATE TABLE roster_accounts (
    player text PRIMARY KEY REFERENCES players,
    stream text NOT NULL,
    director text NOT NULL
);

CREATE TABLE mailboxes (
    player text PRIMARY KEY REFERENCES players,
    address text NOT NULL,
    confirmed boolean NOT NULL DEFAULT false,
    enabled boolean NOT NULL DEFAULT true,
    last_digest bigint NOT NULL DEFAULT 0
);

CREATE TABLE notices (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    player text NOT NULL REFERENCES players,
    kind text NOT NULL,
    stream text NOT NULL,
    -- Tells one notice of a kind about a stream from the next, so that none is given twice.
    occasion integer NOT NULL,
    details json NOT NULL,
    created bigint NOT NULL DEFAULT now_ms(),
    is_read boolean NOT NULL DEFAULT false,
    awaits_mail boolean NOT NULL,
    UNIQUE (stream, kind, occasion, player)
);
CREATE INDEX notices_by_player ON notices (player, id);

-- The running games that a vacation must stop. Kept with their events, since a projection may lag.
CREATE TABLE slow_seats (player text NOT NULL, game text NOT NULL, PRIMARY KEY (player, game));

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
    summary json NOT NULL,
    format text NOT NULL,
    league text,
    variant text NOT NULL,
    directors text[] NOT NULL,
    entrants text[] NOT NULL
);
CREATE INDEX tournaments_by_age ON tournaments (created, stream);
CREATE INDEX tournaments_by_entrant ON tournaments USING gin (entrants);

CREATE TABLE leagues (
    stream text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL,
    document json NOT NULL,
    summary json NOT NULL,
    created bigint NOT NULL,
    status text NOT NULL,
    variant text NOT NULL,
    directors text[] NOT NULL,
    members text[] NOT NULL
);
CREATE INDEX leagues_by_age ON leagues (created, stream);

CREATE TABLE vacations (
    stream text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL,
    document json NOT NULL
);

CREATE TABLE ratings (
    stream text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL,
    document json NOT NULL,
    player text NOT NULL,
    variant text NOT NULL,
    rating bigint NOT NULL,
    games integer NOT NULL,
    provisional boolean NOT NULL
);
CREATE INDEX ratings_by_player ON ratings (player);
CREATE INDEX ratings_by_strength ON ratings (variant, rating, stream);

-- Finds whether a game has been rated, however long a player's stream has grown.
CREATE INDEX rating_events_by_game ON events ((canonical::json #>> '{body,game}'))
WHERE stream LIKE 'rating/%';

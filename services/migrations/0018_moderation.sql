CREATE TABLE blocks (
    player text NOT NULL REFERENCES players,
    blocked text NOT NULL REFERENCES players,
    created bigint NOT NULL DEFAULT now_ms(),
    PRIMARY KEY (player, blocked)
);
CREATE INDEX blocks_by_blocked ON blocks (blocked);

-- A player without a row has the defaults.
CREATE TABLE preferences (
    player text PRIMARY KEY REFERENCES players,
    challenges text NOT NULL,
    entries text NOT NULL,
    messages text NOT NULL
);

CREATE TABLE game_messages (
    id text PRIMARY KEY,
    number bigint GENERATED ALWAYS AS IDENTITY,
    game text NOT NULL,
    author text NOT NULL REFERENCES players,
    text text NOT NULL,
    hidden boolean NOT NULL DEFAULT false,
    created bigint NOT NULL DEFAULT now_ms()
);
CREATE INDEX game_messages_by_game ON game_messages (game);
CREATE INDEX game_messages_by_author ON game_messages (author);

-- Both reasons are hashes in `texts`, since events cite them. The moderators have no foreign key,
-- so that erasing one lifts nothing.
CREATE TABLE sanctions (
    id text PRIMARY KEY,
    player text NOT NULL REFERENCES players,
    kind text NOT NULL,
    since bigint,
    moderator text NOT NULL,
    reason text NOT NULL,
    created bigint NOT NULL,
    lifted bigint,
    lifted_by text,
    lifting_reason text
);
CREATE INDEX sanctions_by_player ON sanctions (player);
CREATE UNIQUE INDEX one_sanction_in_force ON sanctions (player, kind) WHERE lifted IS NULL;

-- The games that a sanction has dealt with, and the competitions that it removed the player from.
CREATE TABLE sanction_effects (
    sanction text NOT NULL REFERENCES sanctions ON DELETE CASCADE,
    stream text NOT NULL,
    -- A game's version once it was annulled, and the result that it had, if any.
    version integer,
    result json,
    PRIMARY KEY (sanction, stream)
);

CREATE TABLE hidden_names (
    player text PRIMARY KEY REFERENCES players,
    name text NOT NULL,
    name_key text COLLATE "C" NOT NULL
);
CREATE INDEX hidden_names_by_key ON hidden_names (name_key);

-- Why a text is hidden: 'moderator', or a sanction's id.
ALTER TABLE texts ADD hidden text;
CREATE INDEX hidden_texts ON texts (hidden) WHERE hidden IS NOT NULL;

ALTER TABLE announcements ADD hidden boolean NOT NULL DEFAULT false;

CREATE TABLE moderator_log (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    moderator text NOT NULL,
    action text NOT NULL,
    player text REFERENCES players,
    path text,
    reason text,
    created bigint NOT NULL DEFAULT now_ms()
);
CREATE INDEX moderator_log_by_player ON moderator_log (player);

-- Word lists that an operator added. `packed` is the text that `hash` is of, in gzip.
CREATE TABLE lexicons (
    hash text PRIMARY KEY,
    name text NOT NULL UNIQUE,
    stones text NOT NULL,
    words integer NOT NULL,
    packed bytea NOT NULL
);

CREATE TABLE default_lexicons (variant text PRIMARY KEY, hash text NOT NULL);

ALTER TABLE public_keys ADD handover json;

ALTER TABLE players ADD erased bigint;

-- A text from which a name was erased loses its salt, so that its hash confirms no guess.
ALTER TABLE texts ALTER salt DROP NOT NULL;

ALTER TABLE games ADD winner text;
UPDATE games SET winner = document ->> 'winner';

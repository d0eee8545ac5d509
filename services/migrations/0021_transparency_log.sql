-- The heads of all checkpoints, in order, as the leaves of a Merkle tree. These three tables are
-- derived from `checkpoints`: with `tree_sizes` empty, the web server makes them again.
CREATE TABLE tree_entries (
    position bigint PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    version integer NOT NULL,
    hash text NOT NULL
);

CREATE INDEX tree_entries_by_stream ON tree_entries (stream, position);

-- The tiles above the leaves.
CREATE TABLE tree_hashes (
    level integer NOT NULL,
    position bigint NOT NULL,
    hash bytea NOT NULL,
    PRIMARY KEY (level, position)
);

-- How many leaves there are, up to and with each checkpoint.
CREATE TABLE tree_sizes (checkpoint integer PRIMARY KEY, size bigint NOT NULL);

CREATE INDEX restore_notices ON checkpoints (number)
WHERE strpos(substr(note, 1, 160), E'\nrestored ') > 0;

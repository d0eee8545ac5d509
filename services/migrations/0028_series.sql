CREATE TABLE series (
    stream text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL,
    shape integer NOT NULL,
    document json NOT NULL,
    summary json NOT NULL,
    created bigint NOT NULL,
    status text NOT NULL,
    club text,
    unlisted boolean NOT NULL,
    insiders text[] NOT NULL,
    directors text[] NOT NULL,
    -- The tournaments whose changes it must hear of, and those whose pages link to it.
    watched text[] NOT NULL,
    linked_from text[] NOT NULL,
    -- The players on whose profiles its trophy stands.
    winners text[] NOT NULL,
    trophy json NOT NULL
);
CREATE INDEX series_by_age ON series (created, stream);
CREATE INDEX series_by_watched ON series USING gin (watched);
CREATE INDEX series_by_link ON series USING gin (linked_from);
CREATE INDEX series_by_winner ON series USING gin (winners);

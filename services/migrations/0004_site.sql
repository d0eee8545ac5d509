ALTER TABLE players ADD is_guest boolean NOT NULL DEFAULT false;

-- `stream` is a tournament's or a league's.
CREATE TABLE announcements (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream text NOT NULL,
    author text NOT NULL REFERENCES players,
    text text NOT NULL,
    pinned boolean NOT NULL,
    created bigint NOT NULL DEFAULT now_ms()
);
CREATE INDEX announcements_by_stream ON announcements (stream);
CREATE INDEX announcements_by_author ON announcements (author);

CREATE TABLE director_calls (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tournament text NOT NULL,
    game text NOT NULL,
    player text NOT NULL REFERENCES players,
    message text,
    created bigint NOT NULL DEFAULT now_ms(),
    closed bigint
);
CREATE UNIQUE INDEX one_open_call ON director_calls (game, player) WHERE closed IS NULL;
CREATE INDEX open_calls ON director_calls (tournament) WHERE closed IS NULL;
CREATE INDEX director_calls_by_player ON director_calls (player);

-- Those in a tournament's first three places who scored, so that trophies need no search.
CREATE FUNCTION podium(document json) RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT array_agg(standing ->> 'player')
    FROM json_array_elements(document -> 'standings') AS standing
    WHERE (standing ->> 'rank')::integer <= 3 AND (standing ->> 'points')::numeric > 0
$$;
CREATE INDEX tournaments_by_podium ON tournaments USING gin (podium(document))
WHERE status = 'finished';

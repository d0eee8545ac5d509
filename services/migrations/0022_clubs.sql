-- A projection. `name` is the hash of a text.
CREATE TABLE clubs (
    stream text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL,
    shape integer NOT NULL DEFAULT 1,
    document json NOT NULL,
    summary json NOT NULL,
    created bigint NOT NULL,
    status text NOT NULL,
    name text NOT NULL,
    officers text[] NOT NULL,
    members text[] NOT NULL
);
CREATE INDEX clubs_by_age ON clubs (created, stream);
CREATE INDEX clubs_by_member ON clubs USING gin (members);

ALTER TABLE tournaments ADD club text;
ALTER TABLE leagues ADD club text;
CREATE INDEX tournaments_by_club ON tournaments (club, created, stream) WHERE club IS NOT NULL;
CREATE INDEX leagues_by_club ON leagues (club, created, stream) WHERE club IS NOT NULL;

-- The link that lets people into a club or a competition. Those in charge can read it again.
CREATE TABLE invitation_links (
    stream text PRIMARY KEY,
    secret text NOT NULL UNIQUE,
    created bigint NOT NULL DEFAULT now_ms()
);

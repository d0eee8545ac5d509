-- `insiders` are those who find an unlisted competition in lists. It is empty for any other.
ALTER TABLE tournaments
    ADD COLUMN unlisted boolean NOT NULL DEFAULT false,
    ADD COLUMN insiders text[] NOT NULL DEFAULT '{}';
ALTER TABLE leagues
    ADD COLUMN unlisted boolean NOT NULL DEFAULT false,
    ADD COLUMN insiders text[] NOT NULL DEFAULT '{}';

-- How often any player has been renamed or erased. Whatever is kept with names in it depends on this.
CREATE TABLE renames (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    total bigint NOT NULL
);

CREATE FUNCTION count_rename() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO renames (total) VALUES (1)
    ON CONFLICT (only_row) DO UPDATE SET total = renames.total + 1;
    RETURN NULL;
END
$$;
CREATE TRIGGER renamed AFTER UPDATE OF name ON players
FOR EACH ROW WHEN (OLD.name <> NEW.name) EXECUTE FUNCTION count_rename();

-- The news of every player with an open tab is read several times a second.
CREATE INDEX unread_notices ON notices (player, id) WHERE NOT is_read;
CREATE INDEX tournaments_by_league ON tournaments (league) WHERE league IS NOT NULL;

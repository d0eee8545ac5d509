-- The id of a championship's first tournament, in the row of each of its stages.
ALTER TABLE tournaments ADD championship text;
CREATE INDEX tournaments_by_championship ON tournaments (championship)
WHERE championship IS NOT NULL;

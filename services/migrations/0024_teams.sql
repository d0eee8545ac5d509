-- A team's players have its place, which the players' own standings do not show.
CREATE OR REPLACE FUNCTION podium(document json) RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN document -> 'podium' IS NOT NULL THEN
        ARRAY(SELECT json_array_elements_text(document -> 'podium'))
    ELSE ARRAY(
        SELECT standing ->> 'player'
        FROM json_array_elements(document -> 'standings') AS standing
        WHERE (standing ->> 'rank')::integer <= 3 AND (standing ->> 'points')::numeric > 0
    ) END
$$;
REINDEX INDEX tournaments_by_podium;

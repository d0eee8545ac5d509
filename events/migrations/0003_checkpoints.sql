-- Each append leaves a row here, and the next checkpoint consumes it. So no cursor is needed.
CREATE TABLE unsigned_heads (
    stream text COLLATE "C" NOT NULL,
    version integer NOT NULL,
    hash text NOT NULL,
    PRIMARY KEY (stream, version)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

INSERT INTO unsigned_heads
SELECT DISTINCT ON (stream) stream, version, hash FROM events ORDER BY stream, version DESC;

CREATE TABLE checkpoints (number integer PRIMARY KEY, note text NOT NULL);

CREATE TRIGGER checkpoints_are_immutable BEFORE UPDATE OR DELETE OR TRUNCATE ON checkpoints
FOR EACH STATEMENT EXECUTE FUNCTION refuse_to_change_events();

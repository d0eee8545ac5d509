-- The version of the code's idea of a row. One in another shape is replayed, and never served.
ALTER TABLE games ADD shape integer NOT NULL DEFAULT 1;
ALTER TABLE tournaments ADD shape integer NOT NULL DEFAULT 1;
ALTER TABLE leagues ADD shape integer NOT NULL DEFAULT 1;
ALTER TABLE ratings ADD shape integer NOT NULL DEFAULT 1;
ALTER TABLE vacations ADD shape integer NOT NULL DEFAULT 1;

-- The rebuild and the audit go through it by ranges of streams.
CREATE INDEX slow_seats_by_stream ON slow_seats ((('game/' || game) COLLATE "C"));

INSERT INTO counters
SELECT name, level, total FROM bot_counts, LATERAL (
    VALUES ('bot moves', moves), ('bot milliseconds', thinking_ms),
           ('bot positions', positions), ('bot fallbacks', fallbacks)
) AS counts (name, total);
DROP TABLE bot_counts;

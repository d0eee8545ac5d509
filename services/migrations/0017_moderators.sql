-- What the operator has named an account to be.
CREATE TABLE roles (
    player text NOT NULL REFERENCES players,
    role text NOT NULL,
    PRIMARY KEY (player, role)
);

CREATE TABLE reports (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL,
    -- The id of the thing of that kind.
    subject text NOT NULL,
    reporter text NOT NULL REFERENCES players,
    reason text NOT NULL,
    -- Who answers for the subject, its page on the site, and its text as the reporter saw it.
    player text REFERENCES players,
    path text,
    quote text,
    created bigint NOT NULL DEFAULT now_ms(),
    closed bigint,
    -- No foreign key, so that erasing a moderator deletes nobody's report.
    closed_by text,
    answer text
);
CREATE UNIQUE INDEX one_open_report ON reports (reporter, kind, subject) WHERE closed IS NULL;
CREATE INDEX reports_by_reporter ON reports (reporter);
CREATE INDEX reports_by_player ON reports (player);
CREATE INDEX open_reports ON reports (id) WHERE closed IS NULL;

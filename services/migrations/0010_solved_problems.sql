CREATE TABLE solved_problems (
    player text NOT NULL REFERENCES players,
    problem text NOT NULL REFERENCES problems ON DELETE CASCADE,
    solved bigint NOT NULL DEFAULT now_ms(),
    PRIMARY KEY (player, problem)
);

-- Invitations used to stay unread once they were answered or cancelled.
UPDATE notices SET is_read = true, awaits_mail = false
WHERE kind = 'invitation' AND NOT is_read
  AND EXISTS (SELECT FROM games WHERE games.stream = notices.stream AND status <> 'invited');

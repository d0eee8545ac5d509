ALTER TABLE players ADD is_bot boolean NOT NULL DEFAULT false;
UPDATE players SET is_bot = true WHERE starts_with(id, 'bot-');

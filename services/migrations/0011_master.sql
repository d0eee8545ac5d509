INSERT INTO players (id, name, name_key, is_bot)
VALUES ('bot-master', 'bot-master', 'bot-master', true);

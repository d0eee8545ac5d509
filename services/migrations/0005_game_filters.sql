-- Without these, listing a variant or size that is seldom played reads every game.
CREATE INDEX games_by_variant ON games (variant, created, stream);
CREATE INDEX games_by_size ON games (size, created, stream);

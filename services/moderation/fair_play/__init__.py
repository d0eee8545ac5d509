"""Evidence of help: measuring a player's moves, and the report on them."""

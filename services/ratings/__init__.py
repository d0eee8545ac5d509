"""Glicko-2 ratings, as one stream for each player and variant."""

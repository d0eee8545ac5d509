"""Reviews of finished games, and the analysis board."""

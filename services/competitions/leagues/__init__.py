"""Leagues: season after season of divisions, each a round robin."""

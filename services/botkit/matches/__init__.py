"""Matches between bots, with no server."""

"""Tournaments and leagues, with their rosters, announcements and calls to a director."""

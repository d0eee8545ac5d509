"""Competitions at real boards: reporting results, and moving a game to one."""

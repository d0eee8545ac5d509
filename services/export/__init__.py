"""Flat tables of games, moves, results and rating changes, for analysts."""

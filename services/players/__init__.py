"""Accounts and their tokens. These are ordinary tables: the log holds no personal data."""

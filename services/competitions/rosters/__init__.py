"""A club's list of players, as a CSV or xlsx file, and the accounts made from it."""

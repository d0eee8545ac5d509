"""The stock of problems, the daily one, and solving them."""

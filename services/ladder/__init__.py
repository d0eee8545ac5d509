"""The ladder: connected bots are paired again and again, and each version gets a rating."""

"""Who meets whom in each format."""

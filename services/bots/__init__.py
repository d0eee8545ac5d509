"""The house bots as players on the server."""

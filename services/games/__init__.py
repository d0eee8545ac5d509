"""Games, from the invitation to the result."""

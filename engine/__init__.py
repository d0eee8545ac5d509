"""The game itself. No database, network, clock or framework."""

"""What the routes of every feature share: reading requests, common fields, the caller."""

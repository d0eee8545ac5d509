"""What the API reads and writes, as marshmallow schemas."""

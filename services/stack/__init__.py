"""The local stack behind `wyps up`: private servers, and the processes that it watches."""

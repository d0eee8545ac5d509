"""The log: hash-chained streams and the jobs that commit with them. Knows nothing of WYPS."""

"""Tables in the CSV and xlsx files that people bring."""

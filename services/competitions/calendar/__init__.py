"""The dates of competitions, for feeds and pages alike."""

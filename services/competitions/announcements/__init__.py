"""What the directors of a competition tell its players."""

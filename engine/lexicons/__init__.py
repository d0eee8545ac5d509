"""What counts as a word, and the stones to spell it with."""

"""How the four lower levels choose. Do not improve it: their strength is a promise."""

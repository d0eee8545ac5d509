"""Who can find and enter a competition: the terms, invitations and rules that all kinds share."""

"""What moderators do: reports, hiding, suspensions and sanctions."""

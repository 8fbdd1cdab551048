"""What a report adds for shifts: the horizon, pace, harm, and where the cases went wrong."""

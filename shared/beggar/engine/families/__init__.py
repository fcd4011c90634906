"""Playing backwards, to find the deals that run into one ending or cycle."""

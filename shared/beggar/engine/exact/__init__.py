"""The compiled players that give exact counts, and the dealing that they share."""

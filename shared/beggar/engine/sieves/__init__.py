"""Sieves: quick players that pass every long game or loop, and a few others, on to an exact count."""

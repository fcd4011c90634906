"""Decks, notation, rule sets and the reference player. Nothing here needs numba."""

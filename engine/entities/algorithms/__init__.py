"""Algorithms: their pseudocode, and the sentences that describe them."""

"""Versions of one work: what each says of itself, which belong together, and in what order."""

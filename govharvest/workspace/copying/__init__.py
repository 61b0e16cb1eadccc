"""Copying a whole database, for a backup, a restoration or a move."""

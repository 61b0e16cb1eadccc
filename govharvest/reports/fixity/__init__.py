"""Checking that what is stored is still what it was."""

"""Telling which references are to publications of the United States government."""

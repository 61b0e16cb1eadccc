"""Recognising and normalising each kind of value in a piece of text."""

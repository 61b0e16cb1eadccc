"""Figures: where the picture of each caption is, and a crop of it."""

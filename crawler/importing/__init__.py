"""Folders, and other people's web archives."""

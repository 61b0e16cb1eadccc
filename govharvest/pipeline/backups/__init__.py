"""Backing a workspace up, restoring it, and moving it to PostgreSQL."""

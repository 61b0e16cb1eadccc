"""Conditions over named fields, written in TOML. Nothing here knows of scope: the caller supplies the fields."""

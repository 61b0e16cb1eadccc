"""Agencies for the settings, from the public list of .gov domains."""

"""Finding all that a publication needs to be read offline, and making its browsing copies."""

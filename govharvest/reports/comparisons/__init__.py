"""What `compare` found: as JSON values, and as a page."""

"""The review pages and the JSON API: thin callers of what the command line calls."""

"""What the viewer shows of a stored file, from its cached reading."""

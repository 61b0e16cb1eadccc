"""What people decide about publications: states, corrections and serials."""

"""Tables: where each one lies, and its cells."""

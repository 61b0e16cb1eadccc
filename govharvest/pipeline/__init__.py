"""The stages in order: harvest, read, assess, assemble, match. Each does only what is not cached."""

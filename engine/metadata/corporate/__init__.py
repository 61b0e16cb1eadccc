"""Corporate bodies: their names in text, and their headings in authority lists."""

"""A publication as a BagIt bag."""

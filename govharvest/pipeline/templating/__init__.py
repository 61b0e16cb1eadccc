"""The work behind `govharvest templates`."""

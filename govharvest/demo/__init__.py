"""An invented agency, with a site and a catalog, for `govharvest demo`."""

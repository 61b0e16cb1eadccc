"""All MARC, in and out: the catalog, matching against it, and candidate records."""

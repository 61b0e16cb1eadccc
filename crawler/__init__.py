"""Harvests sites, folders and web archives into WARC files, and reports each address to a ledger."""

"""The workspace: a folder with the settings, the database and the WARC files. All SQL is in this package."""

"""Answers on their way into WARC files, reading those back, and WACZ packages."""

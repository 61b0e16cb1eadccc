"""Copies of pages and style sheets that work from one folder, with no network and no scripts."""

"""From files to publications: copies, chapters, other formats and landing pages become one entry."""

"""From bytes to links, and to the signs that a crawl steers by."""

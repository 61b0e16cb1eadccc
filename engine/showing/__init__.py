"""A file as a browser may be given it. The bytes are untrusted, so call these in a capped worker."""

"""`prune`: taking from old crawls all that nothing needs."""

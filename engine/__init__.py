"""Reading documents and describing them, and the capped workers in which that is done."""

"""The lists of references: found, split into entries, parsed, and tied to the sentences that cite them."""

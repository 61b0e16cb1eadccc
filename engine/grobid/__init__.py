"""A GROBID server as one more proposer, of a description and of references."""

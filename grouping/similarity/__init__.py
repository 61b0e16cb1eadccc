"""How alike documents are in their words, images and vector graphics, and what differs between two."""

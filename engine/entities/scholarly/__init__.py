"""Whether a document is scholarly: a paper, a research report or a thesis."""

"""How well rules do: on labelled documents, and on a random sample of a harvest."""

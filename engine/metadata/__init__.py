"""From a Document to its Metadata."""

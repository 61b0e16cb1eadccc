"""What goes wrong with a catalog."""


class CatalogError(Exception):
    """The message is one plain sentence that names the file, the cause and the remedy."""

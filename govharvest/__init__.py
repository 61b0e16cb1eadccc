"""Find the publications on a federal agency's site that are missing from the catalog.

The names in `__all__` are the whole public Python API. Everything else, here and in the packages beside this one, is
private and may change; programs should use the command line and its `--json` output.
"""

__all__ = ["__version__"]
__version__ = "0.1.0"

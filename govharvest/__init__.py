"""Find the publications on a federal agency's site that are missing from the catalog.

The names in `__all__` are the whole public Python API: the version, and what a plug-in is written with. Everything
else, here and in the packages beside this one, is private and may change; programs should use the command line and its
`--json` output.
"""

from engine.errors import TryAgain, Unreadable
from engine.extractors.interface import Extractor, Filter, Ruling, Source

__all__ = ["Extractor", "Filter", "Ruling", "Source", "TryAgain", "Unreadable", "__version__"]
__version__ = "0.1.0"

"""Where the WARC files are kept."""

from pathlib import Path

Archives = Path

"""Persons' names: finding them in a line, splitting a list of them, and inverting one."""

from engine.metadata.names.bylines import Name, is_byline, leading_names, uninverted
from engine.metadata.names.headings import heading_parts, inverted
from engine.metadata.names.lists import split_names
from engine.metadata.names.parts import BYLINE

__all__ = ["BYLINE", "Name", "heading_parts", "inverted", "is_byline", "leading_names", "split_names", "uninverted"]

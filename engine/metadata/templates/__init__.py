"""Templates for covers and title pages, in the language of Flynn (2014)."""

from engine.metadata.templates.loading import all_templates, load_templates
from engine.metadata.templates.offering import offer_templates, offers_of, try_templates
from engine.metadata.templates.running import run_template
from engine.metadata.templates.template import Template, read_template

__all__ = [
    "Template",
    "all_templates",
    "load_templates",
    "offer_templates",
    "offers_of",
    "read_template",
    "run_template",
    "try_templates",
]

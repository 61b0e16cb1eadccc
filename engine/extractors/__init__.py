"""Extractors and filters as plug-ins: their interface, their order, and running them in the capped workers."""

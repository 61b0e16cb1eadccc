"""Bringing sources into the workspace: planning, running and comparing crawls, and importing."""

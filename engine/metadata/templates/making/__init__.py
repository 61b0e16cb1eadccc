"""Proposing a template from the fields that a person has marked on one document."""

"""Refitting weights to labelled documents, and proposing phrase rules from the mistakes."""

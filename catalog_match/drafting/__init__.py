"""The fields of a preliminary record, area by area."""

"""The tasks of `due`, and what they write and send."""

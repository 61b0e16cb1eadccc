"""The review queue: an index of the publications, which can always be made again from the workspace."""

"""Search over full text and entities, in an index that can always be made again from the workspace."""

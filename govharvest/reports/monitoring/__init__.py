"""How a workspace and its installation stand. Nothing here changes either."""

"""The pages. The `router` of each module here is served."""

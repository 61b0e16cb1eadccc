"""The JSON API. The `router` of each module here is served under /api, with the keys that the commands print."""

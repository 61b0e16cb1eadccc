"""Which links to follow, how soon, and when to stop."""

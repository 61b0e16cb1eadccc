"""What `prune` asks of the database, and what it changes there."""

"""What is due and when, and running each task in a process of its own."""

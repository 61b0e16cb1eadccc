"""What is learned from labelled documents: a labeller of lines, and the confidence of each field."""

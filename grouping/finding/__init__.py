"""The finders: each proposes sets of files that may be one publication, for the rules to weigh."""

"""A paper's header: its description, and its authors' affiliations and addresses, and its venue."""

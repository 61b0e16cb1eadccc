"""The keys on which a publication and a record are compared, each in a form that ignores spelling."""

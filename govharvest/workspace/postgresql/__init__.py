"""A workspace's tables on a PostgreSQL server. Only a workspace that names one imports this."""

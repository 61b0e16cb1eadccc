"""Alembic's entry point. Migrations run inside the transaction that `Database.migrate` has begun."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()

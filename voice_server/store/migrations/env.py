"""Alembic runs this file, on the connection that `migrate` gives it."""

from alembic import context

from voice_server.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()

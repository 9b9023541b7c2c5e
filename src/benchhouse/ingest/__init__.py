"""The way from files to tables: read, batch, store, then resolve readings into runs."""

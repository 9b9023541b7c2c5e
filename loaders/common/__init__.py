"""What several loaders need: numbers, tables, JSON documents and names of statistics."""

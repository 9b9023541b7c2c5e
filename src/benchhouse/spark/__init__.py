"""The same loaders and views on a Spark cluster, over an export. Only `session` imports pyspark."""

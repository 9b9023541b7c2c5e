"""The tables as a folder of Parquet files: writing one, and merging one into a warehouse."""

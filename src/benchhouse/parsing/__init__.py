"""What loaders of any format need: printed numbers, names of statistics, JSON documents and delimited tables."""

"""One module per program that writes benchmark results. The core finds them at run time."""

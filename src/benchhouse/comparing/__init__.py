"""Comparing two sides: finding their rows, pairing them, and laying out what `compare_sides_v1` says."""

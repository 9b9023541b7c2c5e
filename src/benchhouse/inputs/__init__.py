"""Finding files and turning their bytes into clean text."""

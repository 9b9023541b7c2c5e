"""Output for people and spreadsheets: escaping, numbers, rows, and the files that they go to."""

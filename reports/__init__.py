"""One folder per report, and the layout that they share."""

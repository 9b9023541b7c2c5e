"""Series over time: commit ancestry, the changes that were found, and what users decided about them."""

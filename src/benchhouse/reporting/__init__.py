"""Reports and the site: their queries, templates and charts, and rendering them on a schedule."""

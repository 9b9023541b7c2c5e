"""Migrations, versioned views and macros."""

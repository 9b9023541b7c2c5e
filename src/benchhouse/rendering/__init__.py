"""Laying out query results: tables for terminals and files, and reports from templates."""

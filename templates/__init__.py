"""Jinja templates, styles and scripts of the report."""

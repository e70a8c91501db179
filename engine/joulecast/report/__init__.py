"""Results to HTML and exports."""

"""One module per model kind. The module name is the `kind` in a spec."""

"""Seasonal decomposition, and the model that wraps it around any other."""

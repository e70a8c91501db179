"""The results in formats other than CSV."""

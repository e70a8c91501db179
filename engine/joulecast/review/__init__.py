"""Looks back at finished runs: why two differ, and how one fared."""

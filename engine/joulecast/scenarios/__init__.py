"""Assumptions to driver paths, and attribution."""

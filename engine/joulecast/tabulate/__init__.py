"""Finished tasks to result tables."""

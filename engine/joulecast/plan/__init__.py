"""A spec to tasks, and tasks to results."""

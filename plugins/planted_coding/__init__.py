"""A family of tasks."""

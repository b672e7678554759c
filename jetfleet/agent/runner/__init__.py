"""Starts, runs and finalizes jobs, and restarts the application around them."""

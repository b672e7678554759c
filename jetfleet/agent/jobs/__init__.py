"""Queues jobs, and reports on them and on the application."""

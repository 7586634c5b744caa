"""Releases, their environments, and child processes on stock or overlaid torch."""

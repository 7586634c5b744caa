"""What runs inside a test process, stock or overlaid."""

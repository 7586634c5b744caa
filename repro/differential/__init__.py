"""Search for small programs on which an exported model and eager disagree."""

"""Export many tiny architectures, and check each against its own eager code."""

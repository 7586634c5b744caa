"""The one catalogue of test models: tiny ones to check, full-size ones to time."""

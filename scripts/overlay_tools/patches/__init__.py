"""The files in patches/: their messages, tests, rules and catalogue."""

"""Judge the patches: compare, matrix, test and typecheck."""

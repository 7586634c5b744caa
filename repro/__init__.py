"""Tools that find and explain faults of the exporter."""

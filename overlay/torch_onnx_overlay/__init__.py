"""Fixes for PyTorch's ONNX exporter, applied in memory when it is imported.

Every Python process of the environment imports this file, so it stays empty.
"""

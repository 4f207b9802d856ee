"""Finds data leakage and ordering mistakes in machine-learning code."""

__version__ = "0.1.0"

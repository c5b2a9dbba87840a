"""Trimtab's library."""

__version__ = "1.0.0"

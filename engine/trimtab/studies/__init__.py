"""Sensitivity studies: one runner, and a module for each subject."""

"""Judgments, priorities and consistency."""

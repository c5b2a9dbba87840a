"""Decide what each match refers to, and how surely."""

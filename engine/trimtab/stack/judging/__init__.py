"""Decide what each sighting refers to, and how surely."""

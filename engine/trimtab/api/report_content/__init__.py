"""Gather the results that `report` shows."""

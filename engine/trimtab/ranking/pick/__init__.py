"""The best set of gaps for a budget: its conditions, its exact search, and how stable it is."""

"""Impact, budgets, plans, edits and diffs."""

"""From findings to gaps to plans, the best next session, and minutes."""

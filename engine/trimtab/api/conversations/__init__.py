"""A coding agent's conversation: its diff, and the answers to its events."""

"""The rules that a diff is held to."""

"""A diff as people read it: lines with their changed words, in entries."""

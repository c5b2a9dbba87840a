"""The files in `.trimtab/`, all writing, and undo."""

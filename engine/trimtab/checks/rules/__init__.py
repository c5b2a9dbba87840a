"""The rules that a diff is held to. `table.py` lists them, and says how to add one."""

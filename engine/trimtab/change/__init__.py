"""Score a proposed change, plan its sessions, and work out its edits. Nothing here writes a file."""

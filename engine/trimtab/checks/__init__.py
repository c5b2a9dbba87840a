"""Hold a real diff to the method: what changed, by how much, and which rules that breaks."""

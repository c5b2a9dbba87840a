"""Read a diff: which assets changed, in what, and by how much."""

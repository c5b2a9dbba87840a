"""What a stack costs to load, what is weak in it, and how it follows its ecosystem."""

"""What `init` recommends, and the text of each file that it sets up. Nothing here writes."""

"""What the Changes screen shows: a range, one person's marks and notes on it, and its summary."""

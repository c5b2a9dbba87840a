"""What every screen stands on: keys, background work, the bars, saving and the terminal."""

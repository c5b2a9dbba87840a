"""Turn changes into sessions of steps, and follow their progress."""

"""What the app shows and does, without a terminal: the open folder, its edits, and each screen's results."""

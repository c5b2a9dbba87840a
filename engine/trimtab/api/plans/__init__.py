"""What the functions on plans share: the folder, and writing a session."""

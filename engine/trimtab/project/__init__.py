"""One function for each thing a user does: the only door for the app and the commands."""

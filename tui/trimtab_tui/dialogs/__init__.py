"""The dialogs that every screen shares."""

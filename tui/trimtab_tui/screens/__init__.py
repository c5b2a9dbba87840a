"""The app's screens, one package or module each."""

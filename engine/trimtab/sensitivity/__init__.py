"""One study runner, and a module for each subject."""

"""What `check` and `record` share: a repository, and the diff of two of its trees."""

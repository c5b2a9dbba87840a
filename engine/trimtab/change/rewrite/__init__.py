"""The edits that rename, replace, split or remove an asset."""

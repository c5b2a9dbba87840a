"""The shape of `rules.toml`, a module for each family. Values live in that file, never here."""

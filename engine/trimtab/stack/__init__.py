"""Trees, assets, references and health."""

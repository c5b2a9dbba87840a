"""Files that point at assets and are none: settings, hook files, lock files, links and manifests."""

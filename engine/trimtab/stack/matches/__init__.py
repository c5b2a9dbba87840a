"""Read one file for what may be a reference: names, their cues, paths and keys. It knows no asset."""

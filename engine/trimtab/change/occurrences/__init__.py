"""Every place that spells a name, found without the scanner, and what a change does with each."""

"""What goes with a person from screen to screen: the review, notes, and the way from a finding to a gap."""

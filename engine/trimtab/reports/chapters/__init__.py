"""Each part of a report, from the result that it shows."""

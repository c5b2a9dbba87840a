"""A coding agent's events, and what is said to it. `hosts`, `events` and `watch` import only the lightest
of the standard library, since most events are answered by them alone."""

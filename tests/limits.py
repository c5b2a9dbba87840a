"""Tests wait for a condition, never for a time. This limit only ends a test that hangs."""

HANG_SECONDS = 300

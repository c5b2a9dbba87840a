"""Load what a call names: rules, boards, tables, corrections and people."""

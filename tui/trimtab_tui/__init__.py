"""Everything in Trimtab that talks to a terminal. Not a public interface."""

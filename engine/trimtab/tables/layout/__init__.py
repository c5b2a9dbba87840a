"""Find what is where in a grid: its tables, headings, rows and columns."""

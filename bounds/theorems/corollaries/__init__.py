"""Corollaries 5.1 to 5.8 of the paper, with explicit rows."""

"""The statements of the lecture on adaptive data analysis."""

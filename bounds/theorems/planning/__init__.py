"""The bounds that the planner compares, and the reductions that bring a question to them."""

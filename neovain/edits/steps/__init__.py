"""Parse steps, and refuse those that cannot run or would not do what was meant."""

"""The cautious rule: what can be told of names with a grammar alone. The rest is unsure."""

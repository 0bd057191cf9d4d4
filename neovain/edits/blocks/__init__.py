"""What verbs share: find the block that a target names, and take text out or put it in."""

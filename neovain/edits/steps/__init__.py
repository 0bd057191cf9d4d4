"""The syntax of steps: ex commands, keys, patterns and the arguments of verbs."""

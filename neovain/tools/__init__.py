"""The tools that agents call, for any protocol to serve."""

GROUPS = ("edit", "editor", "screen")
"""Each is a module here, imported only if it is served, with a `group()`: see `tool.Group`."""

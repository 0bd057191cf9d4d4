"""The transaction, and the entry points that open one: steps, patches, undo, the log, outlines."""

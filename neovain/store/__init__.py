"""Files on disk: list, lock and write them, and keep the journal for undo and recovery."""

"""The ways to change a draft: Vim steps, verbs and patches. Nothing here writes a file."""

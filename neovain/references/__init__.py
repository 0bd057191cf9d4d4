"""What names mean across a project: their uses, the imports that they need, and what dangles."""

"""What callers are told, apart from reports: diagnostics, and the wording that all text shares."""

"""What callers are told, apart from reports: errors, diagnostics, and their shared wording."""

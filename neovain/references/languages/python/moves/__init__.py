"""Move Python code and modules, and keep the imports right."""

"""Language servers: how to start one safely, keep it in step with the drafts, and ask it."""

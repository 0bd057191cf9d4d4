"""Run the verbs all over real packages, and check each result. See docs/sweep.md."""

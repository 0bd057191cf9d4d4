"""Blocks for text that no grammar can parse."""

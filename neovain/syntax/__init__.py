"""What a file means to its language: its blocks, its names, and whether it parses."""

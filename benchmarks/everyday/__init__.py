"""Everyday tasks on real projects, done with neovain and with only a shell."""

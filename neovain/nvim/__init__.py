"""Find, fetch, start and confine the headless Neovim that runs steps."""

"""Keep imports right when modules and packages get other paths."""

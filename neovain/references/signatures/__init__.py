"""Add a parameter to a function or take one out, along with the arguments of its calls."""

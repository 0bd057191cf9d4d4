"""C and C++ that macros keep the grammar from parsing, read by brackets and semicolons instead.

tokens -> heads -> members
"""

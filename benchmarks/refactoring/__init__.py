"""Seeded refactorings of real projects, judged by their own tests and compilers."""

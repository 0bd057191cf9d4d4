"""Editing tasks with exact checkers, each solved in six forms. See docs/tokens.md."""

from . import multi_file, references, small, structural
from .replacements import Replacement, Write
from .task import Task

__all__ = ["TASKS", "Replacement", "Task", "Write"]

TASKS: list[Task] = [
    task for module in (small, structural, multi_file, references) for task in module.tasks()
]

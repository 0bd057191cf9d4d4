"""Which builds take a file in. A constraint is written as after `//go:build`; "" always holds."""

import os
import re
from functools import lru_cache
from itertools import product

from neovain.references.languages.go.source import package_clause
from neovain.syntax.document import Document
from neovain.syntax.language import words

TEST = "_test"
"""Stands for the suffix `_test.go`, as if that were a tag."""

_UNIX = words("aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris")
_SYSTEMS = _UNIX | words("js nacl plan9 wasip1 windows zos")
_ALSO = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_ARCHITECTURES = words("""386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64
    mips64le mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm""")
_MOST_TAGS = 10


def constraint_of(document: Document, path: str = "") -> str:
    """From its lines and its name, or the name that it is to have."""
    return both(written_in(document), of_name(path or document.path))


def constraint_rows(document: Document) -> list[int]:
    clause = package_clause(document)
    head = document.lines[: clause.row if clause else 0]
    return [row for row, line in enumerate(head) if re.match(r"//(go:| *\+)build\s", line)]


def written_in(document: Document) -> str:
    lines = [document.lines[row].split() for row in constraint_rows(document)]
    if modern := [line[1:] for line in lines if line[0] == "//go:build"]:
        return " ".join(modern[0])
    options = [line[2:] if line[0] == "//" else line[1:] for line in lines]
    return both(*(" || ".join(each).replace(",", " && ") for each in options))


def of_name(path: str) -> str:
    name = os.path.basename(path)
    if name.startswith(("_", ".")) or not name.endswith(".go"):
        return "ignore"
    parts = name.partition(".")[0].split("_")[1:]
    tags = []
    for known in (["test"], _ARCHITECTURES, _SYSTEMS):
        if parts and parts[-1] in known:
            tags.append(parts.pop())
    tags = [tag for tag in reversed(tags) if tag != "test"]
    return both(*tags, TEST if name.endswith("_test.go") else "")


def without_test(constraint: str) -> str:
    return constraint.removesuffix(TEST).removesuffix(" && ")


def both(*constraints: str) -> str:
    parts = [*dict.fromkeys(filter(None, constraints))]
    return " && ".join(f"({p})" if "||" in p and len(parts) > 1 else p for p in parts)


def implies(one: str, other: str) -> bool:
    return not other or one == other or not can_hold(both(one, f"!({other})"))


def tags_of(constraint: str) -> set[str]:
    return set(re.findall(r"[\w.]+", constraint))


def needs_tags(constraint: str) -> bool:
    """Whether no platform meets it, unless tags are set."""
    own = tags_of(constraint) - _SYSTEMS - _ARCHITECTURES - {"unix", "gc"}
    unset = [f"!{tag}" for tag in sorted(own) if not tag.startswith("go1.")]
    return not can_hold(both(constraint, *unset))


def names_platform(constraint: str) -> bool:
    return not tags_of(constraint).isdisjoint({*_SYSTEMS, *_ARCHITECTURES, "unix"})


@lru_cache(1024)
def can_hold(constraint: str) -> bool:
    """Try each platform with each setting of the other tags."""
    tags, tokens = tags_of(constraint), re.findall(r"[\w.]+|&&|\|\||[!()]", constraint)
    others = sorted(tags - _SYSTEMS - _ARCHITECTURES - {"unix"})
    if not tokens or len(others) > _MOST_TAGS:
        return True
    systems = {
        frozenset({each, _ALSO.get(each), "unix" if each in _UNIX else None} & tags)
        for each in _SYSTEMS
    }
    builds = product(systems, ["", *tags & _ARCHITECTURES], *(("", tag) for tag in others))
    return any(_either(tokens[::-1], {*system, *rest}) for system, *rest in builds)


def _either(tokens: list[str], tags: set[object]) -> bool:
    """Evaluate up to a closing bracket. The next token is the last in the list."""
    alternatives = [True]
    while tokens and (token := tokens.pop()) != ")":
        is_negated = False
        while token == "!" and tokens:
            is_negated, token = not is_negated, tokens.pop()
        if token == "||":
            alternatives.append(True)
        elif token != "&&":
            holds = _either(tokens, tags) if token == "(" else token in tags
            alternatives[-1] &= holds != is_negated
    return any(alternatives)

"""Find the patches in a text, and make sure that the rest is only prose."""

import re

from neovain.edits.patches import codex
from neovain.edits.patches.files import FilePatch
from neovain.edits.patches.headers import starts_file
from neovain.edits.patches.source import PatchLines
from neovain.messages.errors import UsageError

_COMMIT = re.compile(r"(From|commit) [0-9a-f]{40}")
_BULLET_OR_RULE = re.compile(r"- \S|-{2,}\s*$")
# A longer row of tildes underlines a heading.
_FENCE = re.compile(r"\s*(`{3,}|~{3,4}(?!~))[^`]*$")
_UNSUPPORTED = {
    r"GIT binary patch|Binary files? .* (differ|has changed)$": "binary patches are not supported",
    r"Submodule \S+ ([0-9a-f]+\.\.|contains )": "submodules are not supported",
    r"Symbolic links .* differ$": "symlinks are not supported",
    r"diff --(cc|combined) ": "a merge's combined diff is not supported; diff against one parent",
    r"\*{15}$|\d+(,\d+)?[acd]\d+(,\d+)?$": "only unified diffs are supported; use diff -u",
    r"Only in .*: ": "the diff leaves this file out; use diff -N",
}
_MISPLACED = {
    r"@@": "a hunk needs --- FILE and +++ FILE lines above it",
    r"\s+(@@ -\d|diff --git )": "the patch is indented",
    r"\s*\*\*\* (\w+ File|Move to):": "this belongs between *** Begin Patch and *** End Patch",
    r"(rename|copy) (from|to) \S+$|(old|new|\w+ file) mode \d+$": "this needs a diff --git line",
}


def read_files(patch: str) -> list[FilePatch]:
    source = PatchLines(patch)
    commits: list[list[FilePatch]] = [[]]
    in_message = False
    may_be_cut = False
    """The last hunk may have ended early, at a line that lost its sign."""
    fence, fence_at, is_fenced = "", 0, False
    while source:
        line = source.peek()
        if line.strip() == codex.BEGIN:
            commits += [[file] for file in codex.read_envelope(source)]
            commits.append([])
            in_message = may_be_cut = False
        elif starts_file(source):
            from neovain.edits.patches.unified import read_file

            file, may_be_cut = read_file(source)
            commits[-1].append(file)
            in_message, is_fenced = False, bool(fence)
        else:
            if _COMMIT.match(line):
                commits.append([])
                in_message = True
            elif line.startswith(("```", "~~~")):
                may_be_cut = False
            if fence and line.lstrip().startswith(fence):
                fence, is_fenced = "", False
            elif not (fence or in_message) and (opener := _FENCE.match(line)):
                fence, fence_at = opener[1], source.index
            _check_prose(source, in_message, may_be_cut)
            source.take()
    if is_fenced:
        hint = f"send the whole patch again; if it is whole, end it with a line {fence}"
        raise source.fault("the patch looks cut off: this fence is never closed", hint, at=fence_at)
    # Git copies a file as it was before the commit.
    files = [file for each in commits for file in sorted(each, key=lambda file: not file.is_copy)]
    if not files:
        hint = "give a unified diff (--- FILE, +++ FILE, @@) or a *** Begin Patch block"
        raise UsageError("bad_patch", "no patch found in the input", hint)
    return files


def _check_prose(source: PatchLines, in_message: bool, may_be_cut: bool) -> None:
    line = source.peek()
    for pattern, problem in _UNSUPPORTED.items():
        if re.match(pattern, line) and (not in_message or line.startswith("diff ")):
            raise source.fault(problem, kind="unsupported")
    if in_message:
        return
    for pattern, problem in _MISPLACED.items():
        if re.match(pattern, line):
            raise source.fault(problem)
    if line.startswith(("+", "-")) and (may_be_cut or not _BULLET_OR_RULE.match(line)):
        hint = "a hunk starts with @@, and ends at the first line without a space, - or +"
        raise source.fault("this is outside any hunk", hint)

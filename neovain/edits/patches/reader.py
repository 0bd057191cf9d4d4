"""Find the patches in a text, and make sure that the rest is only prose."""

import posixpath
import re
from functools import partial

from neovain.edits.patches import codex
from neovain.edits.patches.files import FilePatch
from neovain.edits.patches.headers import starts_file
from neovain.edits.patches.renames import Exchange, is_exchange
from neovain.edits.patches.search_replace import CLOSING, OPENING, SearchReplace, read_block
from neovain.edits.patches.source import PatchLines
from neovain.messages.errors import UsageError

_COMMIT = re.compile(r"(From|commit) [0-9a-f]{40}")
_CD = r"""(?:\$ )?cd ("[^"]+"|'[^']+'|[^\s;&]+)\s*(?:(?:&&|;).*)?$"""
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
    r"\s+(@@ -\d|diff --git |<{7} SEARCH)": "the patch is indented",
    CLOSING: "this needs a line <<<<<<< SEARCH above it",
    r"\s*\*\*\* (\w+ File|Move to):": "this belongs between *** Begin Patch and *** End Patch",
    r"(rename|copy) (from|to) \S+$|(old|new|\w+ file) mode \d+$": "this needs a diff --git line",
}


def read_files(patch: str, subfolder: str = "") -> list[FilePatch | Exchange | SearchReplace]:
    """`subfolder` leads from the top of a repository to the folder that names count from."""
    source, folder = PatchLines(patch), ""
    commits: list[list[FilePatch] | SearchReplace] = []
    files: list[FilePatch] = []
    block: SearchReplace | None = None
    in_message = False
    may_be_cut = False
    """The last hunk may have ended early, at a line that lost its sign."""
    fence, fence_at, is_fenced = "", 0, False
    while source:
        line = source.peek()
        if line.strip() == codex.BEGIN:
            commits += [files, *([_in(folder, file)] for file in codex.read_envelope(source))]
            files, in_message, may_be_cut = [], False, False
        elif re.match(OPENING, line) and not in_message:
            block = read_block(source, block)
            commits += [files, block._replace(path=posixpath.join(folder, block.path))]
            files, may_be_cut = [], False
        elif starts_file(source):
            from neovain.edits.patches.unified import read_file

            file, may_be_cut = read_file(source)
            files.append(_in(folder, file))
            in_message, is_fenced = False, bool(fence)
        else:
            if _COMMIT.match(line):
                commits.append(files)
                files, in_message = [], True
            elif (command := re.match(_CD, line)) and not in_message:
                folder = posixpath.normpath(posixpath.join(folder, command[1].strip("'\"")))
            elif line.startswith(("```", "~~~")):
                may_be_cut = False
            if fence and line.lstrip().startswith(fence):
                fence, is_fenced = "", False
            elif not (fence or in_message) and (opener := _FENCE.match(line)):
                fence, fence_at = opener[1], source.index
                source.dedent_fenced(fence)
            _check_prose(source, in_message, may_be_cut)
            source.take()
    if is_fenced:
        hint = f"send the whole patch again; if it is whole, end it with a line {fence}"
        raise source.fault("the patch looks cut off: this fence is never closed", hint, at=fence_at)
    commits.append(files)
    _leave_subfolder(
        [file for each in commits if isinstance(each, list) for file in each], subfolder
    )
    operations = [operation for each in commits for operation in _operations(each)]
    if not operations:
        hint = "give a unified diff, a *** Begin Patch block or SEARCH/REPLACE blocks"
        raise UsageError("bad_patch", "no patch found in the input", hint)
    return operations


def _in(folder: str, file: FilePatch) -> FilePatch:
    file.rebase(partial(posixpath.join, folder))
    return file


def _leave_subfolder(files: list[FilePatch], subfolder: str) -> None:
    """Git names files from the top, wherever it runs."""
    prefix = f"{subfolder}/"
    if all(file.is_by_git and name.startswith(prefix) for file in files for name in file.names):
        for file in files:
            file.rebase(lambda name: name.removeprefix(prefix))


def _operations(
    commit: list[FilePatch] | SearchReplace,
) -> list[FilePatch | Exchange | SearchReplace]:
    if not isinstance(commit, list):
        return [commit]
    # Git copies a file as it was before the commit.
    files = sorted(commit, key=lambda file: not file.is_copy)
    return [Exchange(files)] if is_exchange(files) else [*files]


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

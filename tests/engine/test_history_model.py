"""Edits, patches, undo, redo, kills and outside changes by several callers, against a model."""

import os
import shutil
import tempfile
from itertools import count
from pathlib import Path

import pytest
from crashing import killed
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import neovain

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")

NAMES = st.sampled_from(["a", "b", "c", "sub/d", "sub/deep/e"])
CALLERS = st.sampled_from([None, "one", "two"])
OPERATIONS = st.lists(
    st.tuples(st.sampled_from(["write", "write", "remove", "rename"]), NAMES, NAMES),
    min_size=1,
    max_size=3,
)


class Edit:
    """What some files held before and after. None stands for a missing file."""

    def __init__(self, id, old, new):
        names = [name for name in old.keys() | new.keys() if old.get(name) != new.get(name)]
        self.id, self.is_undone = id, False
        self.old, self.new = ({name: side.get(name) for name in names} for side in (old, new))


class Project(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.top, self.patch = Path(tempfile.mkdtemp()).resolve(), pytest.MonkeyPatch()
        (self.top / "project").mkdir()
        self.patch.chdir(self.top / "project")
        self.patch.setenv("XDG_STATE_HOME", str(self.top / "state"))
        self.files, self.edits, self.words = {}, [], (f"text{n}\n" for n in count())
        self.done = {caller: [] for caller in (None, "one", "two")}  # None in one: it was killed
        self.undone = {caller: [] for caller in self.done}
        for name in ("kept", "a", "sub/d"):
            self.change_outside(name, is_removal=False)

    def teardown(self):
        self.patch.undo()
        shutil.rmtree(self.top)

    @invariant()
    def disk_is_as_the_model_says(self):
        assert on_disk() == self.files

    @rule(name=NAMES, is_removal=st.booleans())
    def change_outside(self, name, is_removal):
        if is_removal:
            Path(name).unlink(missing_ok=True)
            self.files.pop(name, None)
        else:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            self.files[name] = next(self.words)
            Path(name).write_text(self.files[name])

    @rule(caller=CALLERS, operations=OPERATIONS, as_patch=st.booleans())
    def edit(self, caller, operations, as_patch):
        call, new = self.plan(caller, operations, as_patch)
        result = call()
        assert bool(result.id) == (new != self.files)
        if result.id:
            self.record(caller, Edit(result.id, self.files, new))
        self.files = new

    @rule(caller=CALLERS, operations=OPERATIONS)
    def dry_run_or_failure(self, caller, operations):
        self.plan(caller, operations, as_patch=True)[0](dry_run=True)
        with pytest.raises(neovain.EditFailed):
            neovain.apply([neovain.Replacement("kept", "absent", "x")], caller=caller)

    @rule(caller=CALLERS, operations=OPERATIONS, at=st.integers(0, 45), meddles=st.booleans())
    def kill(self, caller, operations, at, meddles):
        call, new = self.plan(caller, operations, as_patch=True)
        if new == self.files:
            return
        known = {record.entry.id for record in neovain.log()}
        killed(call, at)
        half_done = on_disk()
        neovain.log()
        neovain.outline("kept")
        neovain.edit(".", [":p"], dry_run=True)
        assert on_disk() == half_done
        if meddles:
            self.change_outside("kept", is_removal=False)
            new["kept"] = self.files["kept"]
        neovain.edit(".", [":silent! s/absent//"], caller="someone else")
        fresh = [r for r in neovain.log() if r.entry.id not in known and r.entry.action == "edit"]
        if fresh:
            self.record(caller, Edit(fresh[0].entry.id, self.files, new))
            self.files = new
        else:
            self.done[caller].append(None)

    @rule(caller=CALLERS, is_undo=st.booleans())
    def bare(self, caller, is_undo):
        stack = (self.done if is_undo else self.undone)[caller]
        self.revisit(caller, stack[-1] if stack else None, is_undo, id=None)

    @precondition(lambda self: self.edits)
    @rule(caller=CALLERS, is_undo=st.booleans(), back=st.integers(1, 4))
    def by_id(self, caller, is_undo, back):
        edit = self.edits[-min(back, len(self.edits))]
        self.revisit(caller, edit, is_undo, edit.id)

    def revisit(self, caller, edit, is_undo, id):
        action = neovain.undo if is_undo else neovain.redo
        start, end = (edit.new, edit.old)[:: 1 if is_undo else -1] if edit else ({}, {})
        now = {name: self.files.get(name) for name in start}
        fits = all(now[name] in (start[name], end[name]) for name in now)
        if not (edit and fits and edit.is_undone != is_undo):
            with pytest.raises(neovain.EditFailed):
                action(id, caller=caller)
            return
        assert action(id, caller=caller).id == (edit.id if now != end else None)
        self.files = {name: text for name, text in (self.files | end).items() if text is not None}
        edit.is_undone = is_undo
        for stack in (self.done[caller], self.undone[caller]):
            stack[:] = [each for each in stack if each is not edit]
        (self.undone if is_undo else self.done)[caller].append(edit)

    def record(self, caller, edit):
        self.edits.append(edit)
        self.done[caller].append(edit)

    def plan(self, caller, operations, as_patch):
        """Give a call that does all this, and the files that it leads to."""
        new, steps, rows = dict(self.files), [":silent! s/absent//"], []
        for kind, name, other in operations:
            if kind == "remove" and name in new:
                del new[name]
                steps.append(f":DeleteFile {name}")
                rows.append(f"*** Delete File: {name}\n")
            elif kind == "rename" and name in new and other not in new:
                new[other] = new.pop(name)
                steps.append(f":RenameFile {name} {other}")
                rows.append(f"*** Update File: {name}\n*** Move to: {other}\n")
            else:
                text, old = next(self.words), new.get(name)
                steps += [f":edit {name}", f":%c\n{text}." if old else f":a\n{text}."]
                head = f"Update File: {name}\n@@\n-{old}" if old else f"Add File: {name}\n"
                rows.append(f"*** {head}+{text}")
                new[name] = text
        patch = f"*** Begin Patch\n{''.join(rows)}*** End Patch\n"
        if as_patch:
            return lambda **options: neovain.apply(patch, caller=caller, **options), new
        return lambda: neovain.edit("kept", steps, caller=caller), new


def on_disk():
    walk = [(folder, name) for folder, _, names in os.walk(".") for name in names]
    return {Path(*each).as_posix(): Path(*each).read_text() for each in walk}


TestProject = Project.TestCase
TestProject.settings = settings(max_examples=40, stateful_step_count=30)

"""C and C++ that the grammar cannot parse. See also cases/verbs-macros.toml."""

from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from neovain.edits.replay.unfolding import run_verb
from neovain.edits.script import parse_step
from neovain.edits.verb import VerbContext
from neovain.messages.errors import NeovainError
from neovain.syntax.definitions import definitions
from neovain.syntax.document import Document
from neovain.syntax.fallback.macros import members
from neovain.syntax.fallback.macros.tokens import Tokens

CONFUSING = "namespace n VISIBLE(default) { }\n"
WORDS = """int f x API BEGIN_NS ; ; , : :: = < > * ~ struct enum class typedef template operator
    requires namespace extern "C" if else do while case default public /*c*/ é"""
PIECES = st.recursive(
    st.sampled_from(
        [*WORDS.split(), "\n", "\n\n", "\n#define D 1\n", "{", "}", "\n#endif\n", "/*\n x:\n*/"]
    ),
    lambda inner: st.builds(
        lambda around, inside: around.replace("@", " ".join(inside)),
        st.sampled_from(["{@}", "{\n@\n}", "(@)", "[@]", "\n#if A\n@\n#else\n@\n#endif\n"]),
        st.lists(inner, max_size=6),
    ),
)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("API int\nf(void)\n{\n}", "f"),
        ("API(int) f(void);", "f"),
        ("API(int)\nf(void);", "f"),
        ("EXTERN int EXPORT f OF((int a));", "f"),
        ("extern int f (int) __THROW __nonnull ((1));", "f"),
        ('DEPRECATED("why")\nvoid f();', "f"),
        ("#if NEW\nCONSTEXPR\n#endif\nint f() { return 1; }", "f"),
        ("#if A\nint f(int a) {\n#else\nint f() {\n#endif\n}", "f"),
        ("int f(a, b)\nint a;\nchar *b;\n{\n}", "f"),
        ("template <class T = int>\n  requires requires { T(); }\nT f(T a) { }", "f"),
        ("C<T>::C(int a) NOTHROW\n: a_{a}, b_{1}\n{ }", "C.C"),
        ("C::~C() NOTHROW { }", "C.~C"),
        ("bool operator<(A, A) NOTHROW { }", "operator<"),
        ("class API C FINAL_CLASS : public B<int> {\n};", "C"),
        ("typedef struct s {\n} __attribute__((packed)) S;", "S"),
        ("typedef void (CALL *handler)(int);", "handler"),
        ("static struct s table[] ALIGNED(8) = {\n{1},\n};", "table"),
        ("int count GUARDED_BY(lock);", "count"),
        ("TEST(a, b) {\n}", "TEST"),
    ],
)
def test_a_declaration_is_one_block_with_its_name(text, name):
    lines = f"{CONFUSING}int above;\n{text}\nint below;".split("\n")
    document = Document("f.h", lines)
    found = {".".join(block.path): (block.first, block.last) for block in definitions(document)}
    assert document.root.has_error
    assert found[name] == (2, len(lines) - 2)
    assert (found["above"], found["below"]) == ((1, 1), (len(lines) - 1,) * 2)


@example(["/*\n x:\n*/ { while \n"])
@given(st.lists(PIECES, max_size=25))
def test_any_text_gives_sound_blocks_and_no_crash(pieces):
    lines = (CONFUSING + " ".join(pieces)).split("\n")
    for block in definitions(Document("f.h", lines)):
        assert 0 <= block.first <= block.start[0] <= block.last < len(lines)
        for verb in ("Delete .", "Move . to end", "Append .\nint z;\n."):
            document = Document("f.h", lines)
            document.cursor = block.start[0]
            with suppress(NeovainError):
                run_verb(VerbContext(None, [document], document), parse_step(1, f":{verb}"))


def test_scattered_deletions_share_one_reading_of_the_file(monkeypatch):
    readings = []
    monkeypatch.setattr(members, "Tokens", lambda text: readings.append(text) or Tokens(text))
    text = CONFUSING + "".join(f"API int old{n}();\nAPI int kept{n}();\n" for n in range(50))
    document = Document("f.h", text.splitlines())
    run_verb(VerbContext(None, [document], document), parse_step(1, ":Delete old*"))
    assert document.lines == [line for line in text.splitlines() if "old" not in line]
    assert len(readings) == 1

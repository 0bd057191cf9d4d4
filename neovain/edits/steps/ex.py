"""Find the commands in an ex step. Neovim still runs the step; this only says what is in it."""

import re
from collections.abc import Iterator

from neovain.edits.steps.patterns import pattern_end

TEXT_COMMANDS = ("append", "insert", "change")
GLOBALS = ("global", "vglobal")
SUBSTITUTES = ("substitute", "smagic", "snomagic")
MAX_NESTING = 8

# As in Vim's help, what follows `[` is optional. Commands that need no care are not listed.
_MODIFIERS = """sil[ent uns[ilent keepa[lt keepj[umps kee[pmarks keepp[atterns loc[kmarks
    noa[utocmd nos[wapfile san[dbox verb[ose vert[ical hor[izontal conf[irm bro[wse hid[e tab[
    abo[veleft lefta[bove bel[owright rightb[elow to[pleft bo[tright"""
_TO_END_OF_LINE = """norm[al lua[ luad[o luaf[ile py[thon pyd[o pyf[ile pe[rl perld[o perlf[ile
    rub[y rubyd[o rubyf[ile ter[minal com[mand au[tocmd argdo[ bufd[o wind[o tabd[o cdo[ cfd[o
    ld[o lfd[o foldd[oopen folddoc[losed deb[ug filt[er"""
_EXPRESSIONS = """let[ cons[t cal[l exe[cute ec[ho echon[ echom[sg echoe[rr ev[al if[ elsei[f
    wh[ile for[ retu[rn th[row"""
_OTHERS = """a[ppend i[nsert c[hange g[lobal v[global s[ubstitute sm[agic sno[magic d[elete m[ove
    co[py t[ j[oin y[ank pu[t r[ead p[rint nu[mber l[ist sor[t ret[ab u[ndo red[o le[ft ri[ght
    ce[nter w[rite wa[ll wq[ wqa[ll x[it xa[ll exi[t q[uit qa[ll quita[ll clo[se cq[uit sus[pend
    st[op so[urce ru[ntime ea[rlier lat[er se[t setl[ocal try[ fu[nction en[dif endfo[r
    endw[hile endt[ry endf[unction"""


def _spellings(table: str) -> dict[str, str]:
    names = [entry.split("[") for entry in table.split()]
    return {least + rest[:n]: least + rest for least, rest in names for n in range(len(rest) + 1)}


_MODIFIER_NAMES = _spellings(_MODIFIERS)
_LINE_NAMES = _spellings(_TO_END_OF_LINE)
_EXPRESSION_NAMES = _spellings(_EXPRESSIONS)
_NAMES = _LINE_NAMES | _EXPRESSION_NAMES | _spellings(_OTHERS) | {"#": "number", "t": "copy"}
_WORD = r"[A-Za-z]+|[!&<>=#~@]|"


class ExCommand:
    """One command. `start` and `end` are its place in the step, modifiers included."""

    start = end = 0
    modifiers = ""
    range = ""
    spelling = ""
    name = ""
    """In full where we know it; empty for a bare address."""
    bang = False
    argument = ""
    tolerant = False
    """Under `:silent!`, so a miss is fine."""
    in_global = False
    chained = False
    """Follows a bar."""
    runs_program = False
    pattern: str | None = None
    replacement: str | None = None
    flags: str | None = None
    """What follows the last delimiter of `:s`; None if that delimiter is missing."""
    text: list[str] | None = None
    terminator = "."

    @property
    def covers_file(self) -> bool:
        """Whether it is a `:%s`, `:g` or `:v`, which runs on each of several files."""
        if self.name in GLOBALS:
            return self.range in ("", "%")
        return self.name in SUBSTITUTES and self.range == "%"


def parse_commands(source: str) -> list[ExCommand]:
    """List the commands in order, each `:g` followed by those that it runs."""
    return list(_Parser(source).commands())


def split_terminator(argument: str) -> tuple[str, str]:
    """Take a closing `<<END` off an argument."""
    rest, found, word = argument.rpartition("<<")
    word = word.strip(" \t'\"")
    return (rest.rstrip(), word) if found and word.isidentifier() else (argument, ".")


def take_text(source: str, terminator: str) -> tuple[list[str], int]:
    """The lines before the terminator, and the length of `source` through it."""
    lines = source.removesuffix("\n").split("\n") if source else []
    if terminator not in lines:
        return lines, len(source)
    lines = lines[: lines.index(terminator)]
    return lines, sum(map(len, lines)) + len(lines) + len(terminator)


def skip_range(source: str, index: int) -> int:
    while index < len(source):
        char = source[index]
        if char in "/?":
            index = pattern_end(source, index + 1, char)
            index += source.startswith(char, index)
        elif char in "'\\" and source[index + 1 : index + 2] not in ("", "\n"):
            index += 2
        elif char in " \t0123456789.$%*,;+-":
            index += 1
        else:
            break
    return index


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.index = 0

    def commands(self) -> Iterator[ExCommand]:
        globals_open: list[ExCommand] = []
        chained = False
        while self.index < len(self.source):
            self._skip(" \t:")
            if self._peek() == '"':
                self._rest_of_line()
            command = ExCommand()
            command.chained, command.in_global = chained, bool(globals_open)
            command.tolerant = any(outer.tolerant for outer in globals_open)
            self._read(command)
            if command.end > command.start:
                yield command
            if command.name in GLOBALS and len(globals_open) < MAX_NESTING:
                globals_open.append(command)
                chained = False
                continue
            if command.name in GLOBALS:
                self._rest_of_line()
            chained = self._peek() == "|"
            if not chained:
                globals_open.clear()
            self.index += 1

    def _read(self, command: ExCommand) -> None:
        command.start = self.index
        while True:
            range_start = self.index
            self.index = skip_range(self.source, self.index)
            command.range = self.source[range_start : self.index].strip()
            self._skip(" \t:")
            command.spelling = self._match(_WORD)
            if command.spelling not in _MODIFIER_NAMES:
                break
            command.tolerant |= self._take("!") and _MODIFIER_NAMES[command.spelling] == "silent"
            self._skip(" \t:")
        command.modifiers = self.source[command.start : range_start]
        command.name = _NAMES.get(command.spelling, command.spelling)
        command.bang = command.name not in SUBSTITUTES and self._take("!")
        self._skip(" \t")
        argument_start = self.index
        self._read_argument(command)
        command.argument = self.source[argument_start : self.index]
        if command.name in TEXT_COMMANDS:
            self._read_text(command)
        command.end = self.index

    def _read_argument(self, command: ExCommand) -> None:
        name = command.name
        if name in GLOBALS:
            command.pattern = self._pattern()[0]
        elif name in SUBSTITUTES and self._peek() not in '|"\n' and not self._peek().isalnum():
            self._read_substitution(command)
        elif name == "!" or (name == "read" and (command.bang or self._peek() == "!")):
            command.runs_program = True
            self._rest_of_line()
        elif name in _LINE_NAMES or name in TEXT_COMMANDS:
            self._rest_of_line()
        elif name in _EXPRESSION_NAMES:
            self._match(r"""(?:'[^'\n]*'|"(?:\\.|[^"\\\n])*"|\|\||[^|\n])*""")
        elif name == "sort":
            self._skip("bfilnorux \t")
            if self._peek() not in '|"\n':
                command.pattern = self._pattern()[0]
            self._to_bar()
        else:
            self._to_bar()

    def _read_substitution(self, command: ExCommand) -> None:
        command.pattern, delimiter = self._pattern()
        if not delimiter:
            return
        start = self.index
        while self._peek() not in (delimiter, "\n", ""):
            self.index += 2 if self._peek() == "\\" and self._peek(1) not in "\n" else 1
        command.replacement = self.source[start : self.index]
        if self._take(delimiter):
            command.flags = self._to_bar()

    def _read_text(self, command: ExCommand) -> None:
        command.argument, command.terminator = split_terminator(command.argument)
        command.text, length = take_text(self.source[self.index + 1 :], command.terminator)
        self.index = min(self.index + 1 + length, len(self.source))

    def _pattern(self) -> tuple[str, str]:
        """Read a delimited pattern. Also give the closing delimiter, which may be missing."""
        delimiter = self._peek()
        if delimiter in "\n":
            return "", ""
        if delimiter == "\\" and self._peek(1) not in "\n":  # `\/`, `\?`, `\&`: an earlier pattern
            self.index += 2
            return "", self._peek(-1)
        start = self.index + 1
        self.index = pattern_end(self.source, start, delimiter)
        return self.source[start : self.index], delimiter if self._take(delimiter) else ""

    def _to_bar(self) -> str:
        start = self.index
        while self._peek() not in "|\n" or (self._peek() == "|" and self._peek(-1) == "\\"):
            if self._peek() == '"' and self._peek(-1) in " \t":
                self._rest_of_line()
            else:
                self.index += 1
        return self.source[start : self.index]

    def _rest_of_line(self) -> None:
        end = self.source.find("\n", self.index)
        self.index = len(self.source) if end < 0 else end

    def _match(self, pattern: str) -> str:
        match = re.compile(pattern).match(self.source, self.index)
        assert match, "every pattern here can match nothing"
        self.index = match.end()
        return match[0]

    def _peek(self, offset: int = 0) -> str:
        """Empty at the end, which therefore is `in` every string."""
        return self.source[self.index + offset : self.index + offset + 1]

    def _take(self, char: str) -> bool:
        found = self._peek() == char
        self.index += found
        return found

    def _skip(self, chars: str) -> None:
        while self._peek() and self._peek() in chars:
            self.index += 1

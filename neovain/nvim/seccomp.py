"""A Linux system-call filter that kills Neovim when a step would write or run a program.

Killing is the point: where a call is merely denied, Neovim carries on with empty output.
"""

import errno
import os
import struct
import sys
from functools import cache

# Call numbers on x86-64 and on AArch64, which lacks the older calls.
_FATAL = {
    "run": ([57, 58, 59, 322], [221, 281]),
    "signal or trace": ([62, 101, 129, 200, 234, 297, 311], [117, 129, 130, 131, 138, 240, 271]),
    "create": ([83, 85, 86, 88, 133, 258, 259, 265, 266, 304], [33, 34, 36, 37, 265]),
    "rename or remove": ([82, 84, 87, 263, 264, 316], [35, 38, 276]),
    "truncate": ([76, 77], [45, 46]),
    "mode or owner": ([90, 91, 92, 93, 94, 260, 268], [52, 53, 54, 55]),
    "times": ([132, 235, 261, 280], [88]),
    "attributes": ([188, 189, 190, 197, 198, 199], [5, 6, 7, 14, 15, 16]),
    "mount": ([165, 166], [39, 40]),
}
# Only denied: for each buffer the C library looks up the user, and may ask a daemon to do that.
_SOCKETS = ([41, 42, 49], [198, 200, 203])
# These would tell of a path without opening it: stat, access, readlink, chdir, statx, getxattr.
_LOOKS = ([4, 6, 21, 80, 89, 137, 191, 192, 267, 269, 332], [8, 9, 43, 48, 49, 78, 291])
_FSTATAT = (262, 79)
_AT_EMPTY_PATH = 0x1000  # it is asked about a file that is open already
_OPENS = ({2: 1, 257: 2}, {56: 2})  # call: the argument that holds its flags
_CLONE = (56, 220)
_SECCOMP = (317, 277)
_AUDIT_ARCH = (0xC000003E, 0xC00000B7)
_MACHINES = ("x86_64", "aarch64")
# From here on numbers are the same everywhere, and C libraries cope with their absence.
_FIRST_MODERN_CALL = 424
_IO_URING_ENTER = 426  # libuv's event loop already holds a ring

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_KILL, _ERRNO, _ALLOW = 0x80000000, 0x00050000, 0x7FFF0000
_NUMBER_FIELD, _ARCH_FIELD, _ARGUMENTS_FIELD = 0, 4, 16
_CLONE_THREAD = 0x10000
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

_Instruction = tuple[int, int, int, int]
"""Operation, instructions to skip if true and if false, operand."""


@cache
def seccomp_filter(allow_reading: bool) -> tuple[int, bytes] | None:
    """The number of the `seccomp` call and a BPF program for it; None where we have neither."""
    if sys.platform != "linux" or sys.maxsize < 2**32 or os.uname().machine not in _MACHINES:
        return None
    cpu = _MACHINES.index(os.uname().machine)
    program = [(_LOAD, 0, 0, _ARCH_FIELD), (_IF_EQUAL, 1, 0, _AUDIT_ARCH[cpu]), _verdict(_KILL)]
    program += [(_LOAD, 0, 0, _NUMBER_FIELD), *_on_call(_IO_URING_ENTER, [_verdict(_ALLOW)])]
    program += [(_IF_AT_LEAST, 0, 1, _FIRST_MODERN_CALL), _verdict(_ERRNO | errno.ENOSYS)]
    for numbers in _FATAL.values():
        for number in numbers[cpu]:
            program += _on_call(number, [_verdict(_KILL)])
    for number in _SOCKETS[cpu]:
        program += _on_call(number, [_verdict(_ERRNO | errno.EACCES)])
    reading = _ALLOW if allow_reading else _ERRNO | errno.EACCES
    for number in _LOOKS[cpu]:
        program += _on_call(number, [_verdict(reading)])
    program += _on_call(_FSTATAT[cpu], _by_flags(3, _AT_EMPTY_PATH, _ALLOW, reading))
    for number, argument in _OPENS[cpu].items():
        program += _on_call(number, _by_flags(argument, _WRITING, _KILL, reading))
    program += _on_call(_CLONE[cpu], _by_flags(0, _CLONE_THREAD, _ALLOW, _KILL))
    program.append(_verdict(_ALLOW))
    return _SECCOMP[cpu], b"".join(struct.pack("HBBI", *instruction) for instruction in program)


def _on_call(number: int, body: list[_Instruction]) -> list[_Instruction]:
    return [(_IF_EQUAL, 0, len(body), number), *body]


def _by_flags(argument: int, flags: int, if_any: int, if_none: int) -> list[_Instruction]:
    load = (_LOAD, 0, 0, _ARGUMENTS_FIELD + 8 * argument)
    return [load, (_IF_ANY_BIT, 0, 1, flags), _verdict(if_any), _verdict(if_none)]


def _verdict(action: int) -> _Instruction:
    return _RETURN, 0, 0, action

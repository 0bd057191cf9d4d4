"""The parts of the Windows API that Python does not offer, under Microsoft's names."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_int, c_int64, c_size_t, c_uint64
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID, UINT

assert sys.platform == "win32"

GENERIC_READ, GENERIC_WRITE = 0x80000000, 0x40000000
FILE_SHARE_READ, FILE_SHARE_WRITE, FILE_SHARE_DELETE = 1, 2, 4
CREATE_NEW, OPEN_EXISTING, OPEN_ALWAYS = 1, 3, 4
FILE_FLAG_BACKUP_SEMANTICS = 0x02000000
ERROR_ALREADY_EXISTS = 183
PROCESS_TERMINATE, PROCESS_SET_QUOTA = 0x1, 0x100
CREATE_NO_WINDOW = 0x08000000
JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000
JobObjectExtendedLimitInformation = 9


class JOBOBJECT_BASIC_LIMIT_INFORMATION(ctypes.Structure):
    _fields_ = (
        ("PerProcessUserTimeLimit", c_int64),
        ("PerJobUserTimeLimit", c_int64),
        ("LimitFlags", DWORD),
        ("MinimumWorkingSetSize", c_size_t),
        ("MaximumWorkingSetSize", c_size_t),
        ("ActiveProcessLimit", DWORD),
        ("Affinity", c_size_t),
        ("PriorityClass", DWORD),
        ("SchedulingClass", DWORD),
    )


class JOBOBJECT_EXTENDED_LIMIT_INFORMATION(ctypes.Structure):
    _fields_ = (
        ("BasicLimitInformation", JOBOBJECT_BASIC_LIMIT_INFORMATION),
        ("IoInfo", c_uint64 * 6),
        ("ProcessMemoryLimit", c_size_t),
        ("JobMemoryLimit", c_size_t),
        ("PeakProcessMemoryUsed", c_size_t),
        ("PeakJobMemoryUsed", c_size_t),
    )


_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_FAILURES = (None, 0, HANDLE(-1).value)


def _function(name: str, result: type, *parameters: type) -> Callable[..., int]:
    """One that raises OSError when it fails."""
    function = getattr(_kernel32, name)
    function.restype, function.argtypes = result, parameters

    def checked(*arguments: object) -> int:
        ctypes.set_last_error(0)
        if (value := function(*arguments)) in _FAILURES:
            raise ctypes.WinError(ctypes.get_last_error())
        return int(value)

    return checked


AssignProcessToJobObject = _function("AssignProcessToJobObject", BOOL, HANDLE, HANDLE)
CloseHandle = _function("CloseHandle", BOOL, HANDLE)
CreateFile = _function("CreateFileW", HANDLE, LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE)
CreateJobObject = _function("CreateJobObjectW", HANDLE, LPVOID, LPCWSTR)
CreateMutex = _function("CreateMutexW", HANDLE, LPVOID, BOOL, LPCWSTR)
OpenProcess = _function("OpenProcess", HANDLE, DWORD, BOOL, DWORD)
SetInformationJobObject = _function("SetInformationJobObject", BOOL, HANDLE, c_int, LPVOID, DWORD)
TerminateJobObject = _function("TerminateJobObject", BOOL, HANDLE, UINT)

"""Attribute names that objects from outside any project commonly have."""

from collections.abc import Iterator

OF_BUILTINS = frozenset[str]().union(
    *map(dir, (str, bytes, bytearray, list, dict, set, int, float))
)

# Of streams, exceptions, ranges, properties and generators.
_ANYWHERE = """
    args buffer close closed detach encoding errno errors fget filename fileno flush fset
    getbuffer getvalue isatty line_buffering mode name newlines read read1 readable readinto
    readinto1 readline readlines reconfigure seek seekable send start step stop tell throw
    truncate writable write write_through writelines
"""
COMMON = OF_BUILTINS.union(_ANYWHERE.split())

# Those of the objects that some modules make.
_OF_MODULES = {
    "pathlib": """absolute anchor as_posix as_uri chmod cwd drive exists expanduser glob group
        hardlink_to home is_absolute is_block_device is_char_device is_dir is_fifo is_file is_mount
        is_relative_to is_reserved is_socket is_symlink iterdir joinpath lchmod link_to lstat match
        mkdir open owner parent parents parts read_bytes read_text readlink relative_to rename
        resolve rglob rmdir root samefile stat stem suffix suffixes symlink_to touch unlink
        with_name with_stem with_suffix write_bytes write_text""",
    "re": """end endpos expand findall finditer flags fullmatch group groupdict groupindex groups
        lastgroup lastindex match pattern pos re regs scanner search span string sub subn""",
    "datetime": """astimezone combine ctime date day days dst fold fromisocalendar fromisoformat
        fromordinal fromtimestamp hour isocalendar isoformat isoweekday max microsecond
        microseconds min minute month now resolution second seconds strftime strptime time
        timestamp timetuple timetz today toordinal total_seconds tzinfo tzname utcfromtimestamp
        utcnow utcoffset utctimetuple weekday year""",
    "logging": """addFilter addHandler callHandlers created critical debug disabled error exc_info
        exc_text exception fatal filter filters findCaller funcName getChild getEffectiveLevel
        getMessage handle handlers hasHandlers info isEnabledFor level levelname levelno lineno log
        makeRecord manager message module msecs msg parent pathname process processName propagate
        relativeCreated removeFilter removeHandler root setLevel stack_info thread threadName warn
        warning""",
    "socket": """accept bind connect connect_ex dup family get_inheritable getblocking getpeername
        getsockname getsockopt gettimeout listen makefile proto recv recv_into recvfrom
        recvfrom_into recvmsg recvmsg_into sendall sendfile sendmsg sendmsg_afalg sendto
        set_inheritable setblocking setsockopt settimeout shutdown timeout type""",
    "threading": """acquire acquire_lock daemon getName ident isDaemon isSet is_alive is_set locked
        locked_lock native_id notify notifyAll notify_all release release_lock run set setDaemon
        setName wait wait_for""",
    "queue": "empty full get_nowait put put_nowait qsize task_done",
    "concurrent": """add_done_callback cancel cancelled done exception map result running
        set_exception set_result set_running_or_notify_cancel shutdown submit""",
    "asyncio": """add_done_callback at_eof can_write_eof cancel cancelled cancelling done drain
        empty exception feed_data feed_eof full get_coro get_extra_info get_loop get_name
        get_nowait get_stack is_closing is_set maxsize print_stack put put_nowait qsize readexactly
        readuntil remove_done_callback result set set_exception set_name set_result set_transport
        start_tls task_done transport uncancel wait wait_closed write_eof""",
    "subprocess": """check_returncode communicate kill pid poll returncode send_signal stderr stdin
        stdout terminate universal_newlines wait""",
    "collections": """appendleft elements extendleft maps maxlen most_common move_to_end new_child
        parents popleft rotate subtract total""",
    "sqlite3": """arraysize commit connection cursor description execute executemany executescript
        fetchall fetchmany fetchone lastrowid rollback row_factory rowcount setinputsizes
        setoutputsize""",
    "urllib": """code fragment geturl headers hostname netloc params password path port query
        reason scheme status url username""",
    "xml lxml": "attrib findall findtext iter iterfind itertext makeelement set tag tail text",
    "inspect": """annotation bind bind_partial default defaults empty from_callable function kind
        lineno parameters return_annotation varargs""",
    "hashlib": "block_size digest digest_size hexdigest",
    "configparser": """add_section converters defaults getboolean getfloat getint has_option
        has_section options optionxform read_dict read_file read_string readfp remove_option
        remove_section sections set""",
    "mock": """assert_any_call assert_called assert_called_once assert_called_once_with
        assert_called_with assert_has_calls assert_not_called attach_mock call_args call_args_list
        call_count called configure_mock method_calls mock_add_spec mock_calls reset_mock
        return_value side_effect""",
    "functools": "cache_clear cache_info func keywords register",
    "struct": "iter_unpack pack pack_into size unpack unpack_from",
    "tokenize": "end exact_type line string type",
    "enum": "value",
    "warnings": "category lineno message",
    "traceback": "colno end_colno end_lineno line lineno locals",
    "ast": """annotation arg argtypes asname attr bases body cases cause cls col_offset comparators
        context_expr conversion ctx decorator_list defaults elt elts end_col_offset end_lineno exc
        finalbody format_spec func generators guard handlers id ifs is_async iter key keywords kind
        kw_defaults kwarg kwd_attrs kwd_patterns kwonlyargs left level lineno module msg n names op
        operand ops optional_vars orelse pattern patterns posonlyargs rest returns right s simple
        slice subject tag target targets test type type_comment type_ignores value vararg""",
    "argparse": "add_argument add_parser choices default dest error exit help parse_args",
    "pytest": "config err match node option out param records text type value",
    "requests httpx aiohttp": """content cookies delete head headers json method ok params patch
        post put raise_for_status reason request response status_code text url""",
    "numpy pandas torch": """all any apply astype axis columns data device dtype iloc loc max mean
        merge min ndim reshape shape size std sum to_dict tolist""",
    "django flask sqlalchemy fastapi": """all cookies data delete exists fields files filter first
        form headers id instance json last method model objects path pk query save session
        status_code user""",
}

# The least and the most arguments of the builtins' best-known methods.
ARGUMENT_COUNTS = {
    name: counts
    for counts, names in {
        (0, 0): "items keys values copy clear lower upper title reverse",
        (0, 1): "strip lstrip rstrip update",
        (0, 2): "pop split encode decode",
        (1, 1): "append extend add remove discard join partition",
        (1, 2): "get setdefault",
        (1, 3): "index count find startswith endswith",
        (2, 2): "insert",
    }.items()
    for name in names.split()
}


def modules_with(name: str) -> Iterator[str]:
    """The modules whose objects commonly have an attribute."""
    for modules, names in _OF_MODULES.items():
        if name in names.split():
            yield from modules.split()

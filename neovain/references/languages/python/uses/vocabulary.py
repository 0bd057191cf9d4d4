"""Attribute names that objects from outside any project commonly have."""

_BUILTINS = (str, bytes, bytearray, list, dict, set, int, float, complex, range, slice, memoryview)
_OTHERS = (property, type, OSError, SyntaxError, UnicodeEncodeError, ImportError, StopIteration)

# Of paths, streams, matches, dates, loggers, sockets, threads, tasks, syntax trees and mocks,
# and of the best-known libraries for HTTP, databases, arrays and tests.
_LIBRARIES = """
    FileHeader absolute accept acquire acquire_lock addFilter addHandler add_argument
    add_done_callback add_parser add_section address all anchor annotation any appendleft apply
    arg argtypes arraysize as_posix as_uri asname assert_any_call assert_called
    assert_called_once assert_called_once_with assert_called_with assert_has_calls
    assert_not_called astimezone astype at_eof attach_mock attr attrib axis bases bind
    bind_partial block_size body buffer callHandlers call_args call_args_list call_count called
    can_write_eof cancel cancelled cancelling cases category cause check_returncode chmod choice
    choices close closed closefd cls col_offset colno columns combine comment commit communicate
    comparators compress_size compress_type config configure_mock connect connect_ex connection
    content context context_expr conversion converters cookies cpu create_system create_version
    created critical ctime ctx cursor cwd daemon data date date_time day days debug
    decorator_list default defaults delete description detach device digest digest_size disabled
    done drain drive dst dtype dump dumps dup elements elt elts empty end_col_offset end_colno
    endpos env environ err error errors exact_type exc exc_info exc_text exception execute
    executemany executescript exists exit_code expand expanduser extendleft external_attr extra
    extract_version family fatal feed_data feed_eof fetchall fetchmany fetchone fields file
    file_size fileno files filter filters finalbody findCaller findall finditer findtext first
    flag_bits flags flush fold form format_spec fragment from_callable from_file fromisocalendar
    fromisoformat fromordinal fromtimestamp full fullmatch func funcName generators getChild
    getEffectiveLevel getMessage getName get_coro get_extra_info get_inheritable get_loop
    get_name get_nowait get_stack getblocking getboolean getbuffer getfloat getint getpeername
    getsockname getsockopt gettimeout geturl getvalue glob group groupdict groupindex groups
    guard handle handlers hardlink_to hasHandlers has_option has_section head header_offset
    headers height hexdigest home host hostname hour id ident ifs iloc info inode instance
    internal_attr invoke isDaemon isEnabledFor isSet is_absolute is_alive is_async
    is_block_device is_char_device is_closing is_dir is_fifo is_file is_mount is_relative_to
    is_reserved is_set is_socket is_symlink isatty isocalendar isoformat isoweekday iter
    iter_unpack iterdir iterfind itertext joinpath json key keywords kill kind kw_defaults kwarg
    kwd_attrs kwd_patterns kwonlyargs label last lastgroup lastindex lastrowid lchmod left
    length level levelname levelno line line_buffering link_to listen load loads loc locals
    locked locked_lock log lstat makeRecord makeelement makefile manager map maps match max
    maxlen mean merge message meta method method_calls microsecond microseconds min minute mkdir
    mock_add_spec mock_calls mode model module month most_common move_to_end msecs n names
    native_id netloc new_child newlines node notify notifyAll notify_all now objects ok op open
    operand ops option optional_vars options optionxform order_by orelse orig_filename out
    output owner pack pack_into param parameters params parent parents parse parse_args parts
    password patch pathname pattern patterns pid pk plot poll popleft port pos posonlyargs post
    print_stack process processName propagate proto put put_nowait qsize query raise_for_status
    re read read1 read_bytes read_dict read_file read_string read_text readable readall
    readexactly readfp readinto readinto1 readline readlines readlink readuntil reconfigure
    records recv recv_into recvfrom recvfrom_into recvmsg recvmsg_into regs relativeCreated
    relative_to release_lock removeFilter removeHandler remove_done_callback remove_option
    remove_section rename render request reserved reset reset_mock reshape resolution resolve
    response rest result return_annotation return_value returncode returns rglob right rmdir
    rollback root rotate row_factory rowcount run running s samefile sample save scanner scheme
    search second seconds sections seed seek seekable send send_signal sendall sendfile sendmsg
    sendmsg_afalg sendto session set setDaemon setLevel setName set_exception set_inheritable
    set_name set_result set_running_or_notify_cancel set_transport setblocking setinputsizes
    setoutputsize setsockopt settimeout show shuffle shutdown side_effect simple size slice
    source span stack_info start_tls stat state status status_code std stderr stdout stem
    strftime string strptime sub subject submit subn subtract suffix suffixes sum symlink_to tag
    tail target targets task_done tb_frame tb_lasti tb_lineno tb_next tell template terminate
    test thread threadName throw time timeout timestamp timetuple timetz to_dict today toordinal
    total total_seconds touch transport truncate type type_comment type_ignores tzinfo tzname
    uncancel universal_newlines unlink unpack unpack_from url user username utcfromtimestamp
    utcnow utcoffset utctimetuple validate vararg version volume wait wait_closed wait_for warn
    warning weekday width with_name with_stem with_suffix writable write write_bytes write_eof
    write_text write_through writelines x y year
"""

COMMON = frozenset(_LIBRARIES.split()).union(*map(dir, _BUILTINS), *map(dir, _OTHERS))

_HOOKS = """
    write read readline readinto flush close aclose fileno isatty seek tell keys find_spec
    create_module exec_module _repr_html_ _repr_pretty_ _repr_markdown_ _asdict _missing_
    setup_method teardown_method setup_class teardown_class setup_module teardown_module
    setup_function teardown_function setUpModule tearDownModule load_tests pytestmark
"""
CALLED_BY_NAME = frozenset(_HOOKS.split())
"""Python and its libraries look for these on objects that inherit nothing from them."""

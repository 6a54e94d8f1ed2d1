"""The warm interpreter: it forks a child for each job, and the child becomes the program.

    markwell_serve.py program [MODULE...]           runs programs, with these modules preloaded
    markwell_serve.py driver PACKAGE [MODULE...]    runs its drivers; this also works on Python 2

Only a child reads a job's request, so no case is ever in the memory that later ones inherit.
Every page that a child touches is copied, so it does as little as it can. The protocol is
described in `sandbox/linux/server.rs`.
"""

# ruff: noqa: E402

# The globals that the interpreter gives to any script.
INITIAL_GLOBALS = dict(globals(), __doc__=None)

import atexit
import gc
import marshal
import os
import sys

import sitecustomize

MYPY = False
if MYPY:
    from typing import Any, Callable  # noqa: F401

REPLY, REQUEST, CONTROL = 3, 4, 5
PYTHON2 = sys.version_info[0] == 2
RUNS_DRIVER = sys.argv[1] == "driver"

# Saved here, because a program may replace the originals.
modules, exit_now, tracked = sys.modules, os._exit, gc.get_objects
own_streams = (sys.stdout, sys.stderr)
globals().update((it.__name__, it) for it in (hasattr, int, len, map, set, type))


def connect():
    # type: () -> tuple[Callable[[], int], Callable[[], None]]
    """Functions that receive a descriptor from the supervisor, and that close its socket."""
    if PYTHON2:
        receive = __import__("_multiprocessing").recvfd
        return lambda: receive(CONTROL), lambda: os.close(CONTROL)
    known = "_socket" in modules
    import _socket

    if not known:
        del modules["_socket"]
    control, size = _socket.socket(fileno=CONTROL), _socket.CMSG_LEN(4)
    return lambda: int.from_bytes(control.recvmsg(1, size)[1][0][2], sys.byteorder), control.close


def serve():
    # type: () -> list[bytes]
    """Returns in each child, with the job's streams in place and the fields of its request."""
    receive, disconnect = connect()
    targets = (REQUEST, 0, 1, 2, REPLY) if RUNS_DRIVER else (REQUEST, 0, 1, 2)
    # `wait4` needs it, and a student may have a module of that name.
    had_resource = "resource" in modules
    __import__("resource")
    gc.collect()
    if not PYTHON2:
        gc.freeze()
    os.write(CONTROL, b"ready")
    while True:
        for target in targets:
            descriptor = receive()
            os.dup2(descriptor, target)
            os.close(descriptor)
        size = os.lseek(REQUEST, 0, os.SEEK_CUR)
        os.lseek(REQUEST, 0, os.SEEK_SET)
        child = os.fork()
        if not child:
            break
        _, status, used = os.wait4(child, 0)
        os.write(CONTROL, b"%d %d %d" % (status, (used[0] + used[1]) * 1e6, used[2]))
    os.setpgid(0, 0)
    request = os.read(REQUEST, size)
    os.closerange(REQUEST if RUNS_DRIVER else REPLY, CONTROL)
    disconnect()
    if not had_resource:
        del modules["resource"]
    return marshal.loads(request)  # type: ignore[no-any-return]


def stack_left():
    # type: () -> int
    """How many more calls can nest."""
    try:
        return stack_left() + 1
    except RecursionError:
        return 0


def hide_depth(depth):
    # type: (int) -> None
    """Keeps the frames beneath the program from counting towards its recursion limit."""
    get, put = sys.getrecursionlimit, sys.setrecursionlimit

    def setrecursionlimit(limit):
        # type: (int) -> None
        put(limit + depth if isinstance(limit, int) and 0 < limit < 2**31 - depth else limit)

    vars(sys).update(getrecursionlimit=lambda: get() - depth, setrecursionlimit=setrecursionlimit)
    setrecursionlimit(get())


def prepare_program(compiled, argv):
    # type: (bytes, list[str]) -> Any
    """Sets up `sys` as `python PROGRAM` would, and returns the program's code."""
    absolute = HERE + argv[0]
    path = absolute if sys.version_info >= (3, 9) else argv[0]
    sys.argv = argv
    sys.path[0] = (
        absolute.rpartition("/")[0] if argv[0][0] != "." else os.path.realpath(absolute + "/..")
    )
    namespace["__file__"] = namespace["__loader__"].path = path
    if not compiled:
        with open(path, "rb") as file:
            return compile(file.read(), path, "exec", dont_inherit=True)
    code = marshal.loads(compiled)
    rename_code(code, path)
    return code


def flush(streams):
    # type: (Any) -> bool
    """Whether every stream could be flushed."""
    try:
        for stream in streams:
            stream.flush()
    except Exception:
        return False
    return True


def report(error):
    # type: (BaseException) -> None
    """Prints an exception that nothing caught, without this file's frame."""
    flush([sys.stderr])
    flush([sys.stdout])
    trace = error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, trace
    sys.excepthook(type(error), error, trace)


def exit_if_safe(status):
    # type: (Any) -> None
    """Ends the process, unless the interpreter's own shutdown could make any difference:
    by waiting for a thread, calling a hook, or finalising an object such as an open file."""
    if PYTHON2:
        return
    plain = type(status) is int and 0 <= status < 256 and (sys.stdout, sys.stderr) == own_streams
    quiet = len(modules) == module_count and hook_count() == hooks and not thread_count()
    if plain and quiet:
        for kind in set(map(type, tracked())) - WITHOUT_FINALIZER:
            if hasattr(kind, "__del__"):
                break
        else:
            if flush(own_streams):
                exit_now(status)
    gc.unfreeze()


def drive(request, argv):
    # type: (bytes, list[str]) -> None
    """Takes the place of a cold run's `markwell_drive.main`, so the stack is equally deep."""
    markwell_drive.call(argv, marshal.loads(request), reply)


if not PYTHON2:
    import _imp
    import _thread

    rename_code = _imp._fix_co_filename  # type: ignore[attr-defined]
    hook_count, thread_count = atexit._ncallbacks, _thread._count
    WITHOUT_FINALIZER = {dict, list, set, tuple, type, type(stack_left), type(len), type(sys)}
HERE = os.getcwd() + "/"
sitecustomize.hook.read_turtle_files()
for name in sys.argv[3 if RUNS_DRIVER else 2 :]:
    __import__(name)
if RUNS_DRIVER:
    import markwell_drive

    markwell_drive.load_package(sys.argv[2])
    reply = os.fdopen(REPLY, "ab", 0)
else:
    namespace = {"stack_left": stack_left}  # type: dict[str, Any]
    exec("stack_left = stack_left()", namespace)
    hide_depth(stack_left() - namespace["stack_left"])
    server_module, modules["__main__"] = modules["__main__"], type(sys)("__main__")
    namespace = vars(modules["__main__"])
    # A program's open files are flushed when its globals are freed, so keep no reference.
    atexit.register(vars(server_module).pop, "namespace")
    namespace.update(INITIAL_GLOBALS)

fields = serve()
# From here on, this is a child.
arguments = [field if PYTHON2 else field.decode() for field in fields[2:]]  # type: list[Any]
sitecustomize.hook.set_seed(int(fields[1]))
module_count, hooks = len(modules), 0 if PYTHON2 else hook_count()
try:
    if RUNS_DRIVER:
        drive(fields[0], arguments)
    else:
        exec(prepare_program(fields[0], arguments), namespace)
except SystemExit as system_exit:
    exit_if_safe(0 if system_exit.code is None else system_exit.code)
    raise
except BaseException as error:
    if RUNS_DRIVER:
        raise
    report(error)
    exit_if_safe(None if type(error) is KeyboardInterrupt else 1)
    # The interpreter chooses the status, and has nothing more to print.
    sys.excepthook = lambda *_: None
    raise
exit_if_safe(0)

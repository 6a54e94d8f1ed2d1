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
import sys
from marshal import loads
from os import close, closerange, environ, fdopen, fork, getcwd, lseek, read, setpgid, wait4, write
from os.path import realpath

import sitecustomize

MYPY = False
if MYPY:
    from typing import Any, Callable  # noqa: F401

REPLY, CONTROL = 3, 5
PYTHON2 = sys.version_info[0] == 2
RUNS_DRIVER = sys.argv[1] == "driver"
REQUEST = REPLY + RUNS_DRIVER

modules, hook = sys.modules, sitecustomize.hook


def import_unseen(name):
    # type: (str) -> Any
    """Imports a module for the server alone. A student may have a module of that name."""
    known = name in modules
    __import__(name)
    return modules[name] if known else modules.pop(name)


def connect():
    # type: () -> tuple[Callable[[int, int], object], int, Callable[[], None]]
    """A function that receives a job's descriptors, its second argument, and a function that closes
    the supervisor's socket."""
    if PYTHON2:
        one = __import__("_multiprocessing").recvfd
        return lambda _, n: [one(CONTROL) for _ in range(n)], REQUEST + 1, lambda: close(CONTROL)
    sockets = import_unseen("_socket")
    control = sockets.socket(fileno=CONTROL)
    return control.recvmsg, sockets.CMSG_LEN(4 * (REQUEST + 1)), control.close


def serve():
    # type: () -> None
    """Returns in each child, with the job's descriptors in place."""
    write(CONTROL, b"ready singly" if PYTHON2 else b"ready")
    while True:
        # The descriptors that arrive get the lowest free numbers.
        closerange(0, CONTROL)
        receive(1, room)
        child = fork()
        if not child:
            return
        _, status, used = wait4(child, 0)
        write(CONTROL, b"%d %d %d" % (status, (used[0] + used[1]) * 1e6, used[2]))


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
    name = argv[0]
    path = HERE + name if HAS_ABSOLUTE_FILE else name
    sys.argv = argv
    if "/" in name:
        absolute = HERE + name
        sys.path[0] = realpath(absolute + "/..") if name[0] == "." else absolute.rpartition("/")[0]
    namespace["__file__"] = loader["path"] = path
    if not compiled:
        with open(path, "rb") as file:
            return compile(file.read(), path, "exec", dont_inherit=True)
    code = loads(compiled)
    rename_code(code, path)
    return code


def report(error):
    # type: (BaseException) -> None
    """Prints an exception that nothing caught, without this file's frame."""
    ending.flush([sys.stderr])
    ending.flush([sys.stdout])
    trace = error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, trace
    sys.excepthook(type(error), error, trace)


def drive(request, argv):
    # type: (bytes, list[str]) -> None
    """Takes the place of a cold run's `markwell_drive.main`, so the stack is equally deep."""
    markwell_drive.call(argv, loads(request), reply)


HERE, HAS_ABSOLUTE_FILE = getcwd() + "/", sys.version_info >= (3, 9)
environ.pop("LD_BIND_NOW", None)
hook.read_turtle_files()
# Nearly all that an import creates stays alive.
gc.disable()
for name in sys.argv[3 if RUNS_DRIVER else 2 :]:
    __import__(name)
if PYTHON2:
    exit_if_safe = lambda status: None  # type: Callable[[Any], None]  # noqa: E731
else:
    rename_code, ending = __import__("_imp")._fix_co_filename, import_unseen("markwell_exit")
    exit_if_safe = ending.exit_if_safe
if RUNS_DRIVER:
    import markwell_drive

    markwell_drive.load_package(sys.argv[2])
    reply = fdopen(REPLY, "ab", 0)
else:
    namespace = {"stack_left": stack_left}  # type: dict[str, Any]
    exec("stack_left = stack_left()", namespace)
    hide_depth(stack_left() - namespace["stack_left"])
    server_module, modules["__main__"] = modules["__main__"], type(sys)("__main__")
    namespace = vars(modules["__main__"])
    # A program's open files are flushed when its globals are freed, so keep no reference.
    atexit.register(vars(server_module).pop, "namespace")
    namespace.update(INITIAL_GLOBALS)
    loader = vars(namespace["__loader__"])
receive, room, disconnect = connect()
# `wait4` imports it each time.
had_resource = "resource" in modules
__import__("resource")
has_seeds = "random" in modules or "numpy.random" in modules
if not RUNS_DRIVER:
    sys.path[0] = HERE[:-1]
gc.enable()
if PYTHON2:
    gc.collect()
else:
    ending.note_state(len(modules) - (not had_resource))
    gc.freeze()

serve()
# From here on, this is a child.
setpgid(0, 0)
size = lseek(REQUEST, 0, 1)
lseek(REQUEST, 0, 0)
payload, hook.seed, arguments = loads(read(REQUEST, size))
close(REQUEST)
disconnect()
if not had_resource:
    del modules["resource"]
if has_seeds:
    hook.set_seed(hook.seed)
try:
    if RUNS_DRIVER:
        drive(payload, arguments)
    else:
        exec(prepare_program(payload, arguments), namespace)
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

"""What a notebook expects of IPython: magics, shell commands, `display`, and otter's `grader`.

This file imports nothing of Markwell's, because it is also copied into the script that runs a
notebook as a program.
"""

from __future__ import annotations

import _ast as ast
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

# These only change or inspect Jupyter itself, install packages, or measure time.
IGNORED_MAGICS = set(
    """aimport autoawait autoreload autosave clear colors conda config debug gui history load
    load_ext lprun lsmagic magic mamba matplotlib memit micromamba mprun pdb pinfo pinfo2 pip pip3
    precision prun reload_ext store tb tensorflow_version timeit uv watermark who whos
    xmode""".split()
)
SHELL_MAGICS = set("cat cp ls mkdir mv rm rmdir".split())
TEXT_MAGICS = set("HTML html javascript js latex markdown svg".split())
INSTALLER = (
    r"\b(pip[\d.]*|conda|mamba|micromamba|uv|apt|apt-get)\b.*\b(install|uninstall|update|add)\b"
)
IS_COROUTINE = 0x80


class UnsupportedMagicError(Exception):
    """A magic that may work in Jupyter."""


class Shell:
    """What `get_ipython()` returns."""

    def __init__(self, namespace: dict[str, Any], show: Callable[[object], None]) -> None:
        self.user_ns = namespace
        self.show = show
        self.config: dict[str, Any] = {}
        self.has_failed_command = False
        self.flags: int = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        vars(builtins).update(get_ipython=lambda: self, display=self.display)
        # The usual `exit` closes standard input, which later cells may need.
        vars(builtins).update(exit=sys.exit, quit=sys.exit)
        # An installed IPython is used, but never an installed otter: it writes logs and exports.
        finders: list[Any] = sys.meta_path
        finders.insert(0, Substitutes({"otter": {"Notebook": Ignored}}))
        finders.append(Substitutes(ipython_modules(self.display)))

    def parse(self, source: str, label: str) -> list[ast.stmt]:
        tree: Any = compile(source, label, "exec", self.flags | ast.PyCF_ONLY_AST, True)
        # Some syntax errors, such as a misplaced `return`, are found only by the compiler.
        self.flags |= compile(tree, label, "exec", self.flags, True).co_flags & 0x1000000
        return list(tree.body)

    def run(self, statement: ast.stmt, label: str) -> object:
        """Runs a top-level statement, and returns its value if it is an expression."""
        code: CodeType
        if isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), label, "eval", self.flags, True)
        else:
            code = compile(ast.Module([statement], []), label, "exec", self.flags, True)
        value = eval(code, self.user_ns)
        # With no kernel, an installed IPython's `display` can only print.
        if isinstance(statement, ast.ImportFrom) and (statement.module or "").startswith(
            "IPython."
        ):
            self.user_ns.update({"display": self.display} if "display" in self.user_ns else {})
        return __import__("asyncio").run(value) if code.co_flags & IS_COROUTINE else value

    def display(self, *values: object, **_: object) -> None:
        for value in values:
            self.show(value)

    def system(self, command: str) -> None:
        sys.stdout.write(self.output_of(self.expand(command)))

    def getoutput(self, command: str) -> list[str]:
        return self.output_of(self.expand(command)).splitlines()

    def output_of(self, command: str, program: str | None = None) -> str:
        import re
        import subprocess

        # There is no network, and the suite's `packages` are installed already.
        command = re.sub(f"(?m)^(\\s*).*{INSTALLER}.*$", r"\1true", command)
        if command.strip() == "true":
            return ""
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
        words = [program, "-c", command] if program else command
        ran = subprocess.run(words, shell=not program, stdout=subprocess.PIPE, **streams)
        self.has_failed_command |= ran.returncode != 0
        return str(ran.stdout, "utf-8", "replace")

    def expand(self, command: str) -> str:
        """Fills in `{expression}` and `$name`, and leaves those that are not Python's."""

        def value(found: Any) -> str:
            try:
                return str(eval(found[1] or found[2], self.user_ns))
            except Exception:
                return str(found[0])

        return str(__import__("re").sub(r"\{([^{}]+)\}|\$([A-Za-z_]\w*)", value, command))

    def magic(self, line: str) -> object:
        name, _, arguments = line.lstrip("%").partition(" ")
        return self.run_line_magic(name, arguments)

    def run_line_magic(self, name: str, arguments: str) -> object:
        if name in IGNORED_MAGICS:
            return None
        words = self.expand(arguments)
        if name in SHELL_MAGICS:
            self.system(f"{name} {arguments}")
        elif name == "pwd":
            return os.getcwd()
        elif name == "cd":
            self.change_folder(words.strip("\"'"))
        elif name in ("env", "set_env"):
            variable, _, value = words.replace("=", " ", 1).partition(" ")
            if not value:
                return os.environ.get(variable) if variable else dict(os.environ)
            os.environ[variable] = value.strip()
        elif name == "pylab":
            imports = (
                "import matplotlib, numpy as np, matplotlib.pyplot as plt\nfrom pylab import *"
            )
            exec(imports, self.user_ns)
        elif name == "reset":
            for own in [it for it in self.user_ns if not it.startswith("_")]:
                del self.user_ns[own]
        elif name == "run" and (script := python_script(words)):
            self.run_script(script)
        else:
            raise UnsupportedMagicError(f"%{name} does not work in the grader")
        return None

    def run_cell_magic(self, name: str, arguments: str, body: str) -> None:
        if name in ("writefile", "file"):
            *options, file = __import__("shlex").split(self.expand(arguments))
            with open(file, "a" if options else "w", encoding="utf-8") as out:
                out.write(body if body.endswith("\n") else body + "\n")
        elif name in ("bash", "sh"):
            sys.stdout.write(self.output_of(body, name))
        elif name in TEXT_MAGICS:
            self.show(Shown(body))
        elif (name, arguments.partition(" ")[0]) not in (("script", "false"), ("script", "echo")):
            raise UnsupportedMagicError(f"%%{name} does not work in the grader")

    def change_folder(self, folder: str) -> None:
        try:
            os.chdir(folder)
        except OSError as error:
            # As in IPython, the cell goes on.
            print(error)

    def run_script(self, words: list[str]) -> None:
        saved, sys.argv = sys.argv, words
        try:
            names = __import__("runpy").run_path(words[0], self.user_ns, "__main__")
        finally:
            sys.argv = saved
        self.user_ns.update((name, it) for name, it in names.items() if not name.startswith("__"))


def python_script(arguments: str) -> list[str]:
    """The file and the arguments of `%run`, unless that file is a notebook."""
    words: list[str] = __import__("shlex").split(arguments)
    words = words[words[:1] == ["-i"] :]
    if not words or words[0].startswith("-") or words[0].endswith(".ipynb"):
        return []
    return words if os.path.exists(words[0]) else [words[0] + ".py", *words[1:]]


class Ignored:
    """Accepts any call, as otter's `grader` does here."""

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *_, **__: None


class Shown:
    """An object of `IPython.display`, such as `Markdown`. It is shown as its source text."""

    def __init__(self, data: object = None, *_: object, **options: object) -> None:
        self.data = options.get("filename", options.get("url")) if data is None else data

    def __repr__(self) -> str:
        return self.data if isinstance(self.data, str) else f"<{type(self).__name__}>"


class Image(Shown):
    def _repr_png_(self) -> object:
        if isinstance(self.data, str) and os.path.isfile(self.data):
            with open(self.data, "rb") as file:
                return file.read()
        return self.data if isinstance(self.data, bytes) else None


def ipython_modules(display: Callable[..., None]) -> dict[str, dict[str, object]]:
    """The parts of the IPython package that notebooks commonly import."""
    classes = "Audio Code FileLink HTML IFrame JSON Javascript Latex Markdown Math Pretty SVG Video"
    names: dict[str, object] = {name: type(name, (Shown,), {}) for name in classes.split()}
    names.update(YouTubeVideo=Shown, Image=Image, display=display, clear_output=Ignored)
    names.update(display_html=display, display_markdown=display, set_matplotlib_formats=Ignored)
    # Libraries look for a running shell in the module, and must not find one.
    top = {"get_ipython": lambda: None, "version_info": (9, 0, 0, ""), "__version__": "9.0.0"}
    return {
        "IPython": top,
        "IPython.display": names,
        "IPython.core": {},
        "IPython.core.display": names,
        "IPython.core.interactiveshell": {"InteractiveShell": Ignored},
    }


class Substitutes:
    """An import hook for modules that are given as dictionaries."""

    def __init__(self, modules: dict[str, dict[str, object]]) -> None:
        self.modules = modules

    def find_spec(self, name: str, *_: object) -> object:
        return (
            type(vars(sys)["__spec__"])(name, self, is_package=True)
            if name in self.modules
            else None
        )

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        vars(module).update(self.modules[module.__name__])
        if module.__name__ == "IPython":
            __import__("IPython.display")


def remember_source(label: str, source: str) -> None:
    """Lets tracebacks and `inspect.getsource` find the lines of a cell."""
    lines = [line + "\n" for line in source.split("\n")]
    __import__("linecache").cache[label] = (len(source), None, lines, label)


def run_as_program(cells: list[tuple[str, str]], namespace: dict[str, Any]) -> None:
    """Runs each cell, given with its label. A cell that fails does not stop the next."""
    shell = Shell(namespace, lambda value: print(repr(value)))
    for label, source in cells:
        remember_source(label, source)
        try:
            for statement in shell.parse(source, label):
                shell.run(statement, label)
        except (Exception, SystemExit) as error:
            if isinstance(error, (MemoryError, SystemExit)):
                raise
            trace = error.__traceback__
            while trace and trace.tb_frame.f_globals is globals():
                trace = trace.tb_next
            __import__("traceback").print_exception(type(error), error, trace)

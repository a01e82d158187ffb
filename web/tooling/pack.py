"""Packs the VM and the standard library for the browser.

This runs inside Pyodide, under Node, so that the bytecode suits the Python that will load it.
Archives are stored without compression: the whole of each is gzipped afterwards, which is smaller,
and which the browser undoes far faster than zlib in WebAssembly does.
"""

import ast
import base64
import codecs
import contextlib
import hashlib
import importlib
import importlib.util
import marshal
import site
import sys
import tomllib
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

NOT_IN_BROWSER = ("pyvm/cli/", "pyvm/formats/statetest/", "pyvm/crypto/native", "pyvm/_site/")
# The translator and the reference read these modules' source.
KEEPS_SOURCE = (
    "pyvm/evm/opcodes/",
    "pyvm/evm/precompiles/",
    "pyvm/evm/words.py",
    "pyvm/evm/gas.py",
    "pyvm/evm/messages.py",
    "pyvm/evm/step.py",
)
# What Pyodide needs only to report an exception.
ERROR_REPORTING = {"traceback", "linecache", "warnings"}
# Functions of the standard library import these only for their tests and command lines.
TOOLS = {"argparse", "doctest", "getopt", "pdb", "pydoc", "test", "unittest"}


def compiled(source: bytes, filename: str, optimize: int = 0) -> bytes:
    """An unchecked .pyc (PEP 552), which holds no date and so is the same in every build."""
    code = compile(source, filename, "exec", dont_inherit=True, optimize=optimize)
    header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little")
    return header + importlib.util.source_hash(source) + marshal.dumps(code)


def read_zip(path: str) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_zip(path: str, files: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data)


def compile_library(stdlib: str, micropip: str, customize: str, output: str) -> None:
    """All of the standard library and micropip, as bytecode."""
    files = {}
    for name, source in (read_zip(stdlib) | read_zip(micropip)).items():
        if name.endswith(".py"):
            # Pyodide reads its own docstrings as it starts; nothing reads the others.
            optimize = 0 if name.startswith(("pyodide/", "_pyodide/")) else 2
            files[name + "c"] = compiled(source, name, optimize)
    files["sitecustomize.pyc"] = compiled(Path(customize).read_bytes(), "sitecustomize.py")
    write_zip(output, files)


def build_wheel(project: Path, sources: Mapping[str, bytes], folder: str) -> str:
    version = tomllib.loads((project / "pyproject.toml").read_text())["project"]["version"]
    files = {}
    for name, data in sources.items():
        if not name.endswith(".py"):
            files[name] = data
            continue
        bytecode = compiled(data, f"{site.getsitepackages()[0]}/{name}")
        if name.startswith(KEEPS_SOURCE):
            files |= {name: data, importlib.util.cache_from_source(name): bytecode}
        else:
            files[name + "c"] = bytecode
    info = f"pyvm_evm-{version}.dist-info"
    files[f"{info}/METADATA"] = (
        f"Metadata-Version: 2.1\nName: pyvm-evm\nVersion: {version}\n".encode()
    )
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: cp314-none-any\n"
    record = [f"{name},sha256={digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    wheel = f"pyvm_evm-{version}-cp314-none-any.whl"
    write_zip(f"{folder}/{wheel}", files)
    return wheel


def digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def imports(tree: ast.AST, package: str | None = None) -> Iterator[str]:
    """Every module that the code may import, in a function or not. Some are not modules."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)


def load_codecs(tree: ast.AST) -> None:
    """A codec is imported by its name, so any short string may be an import."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < 20:
            with contextlib.suppress(LookupError, ValueError):
                codecs.lookup(node.value)


def load_standard(names: set[str]) -> None:
    for name in sorted(names):
        if name.partition(".")[0] in sys.stdlib_module_names - TOOLS:
            with contextlib.suppress(ImportError):
                importlib.import_module(name)


def load_what_is_needed(sources: Mapping[str, bytes], stdlib: Mapping[str, bytes]) -> None:
    """Imports what the VM imports, and what the functions of those modules import in turn."""
    direct = set(ERROR_REPORTING)
    for name, source in sources.items():
        if name.endswith(".py"):
            tree = ast.parse(source, name)
            direct.update(imports(tree))
            load_codecs(tree)
    load_standard(direct)
    for module in direct:
        for name, source in stdlib.items():
            is_code = name.endswith(".py") and not name.endswith("__main__.py")
            if is_code and name.startswith((f"{module}.py", f"{module}/")):
                package = name.rpartition("/")[0].replace("/", ".")
                load_standard(set(imports(ast.parse(source), package)))


async def pack(project: str, stdlib: str, library: str, folder: str) -> str:
    """Writes the wheel and `stdlib.zip` into `folder`, and returns the wheel's name."""
    root = Path(project)
    paths = {str(path.relative_to(root)): path for path in sorted(root.glob("pyvm/**/*"))}
    sources = {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not name.startswith(NOT_IN_BROWSER) and "__pycache__" not in name
    }
    wheel = build_wheel(root, sources, folder)
    # Doing as the worker does shows what starting takes.
    await importlib.import_module("micropip").install(f"emfs:{folder}/{wheel}")
    importlib.import_module("pyvm.view.session").Session()
    table = marshal.dumps(sys.modules["sitecustomize"].COMPILED)
    loader = f"import marshal; COMPILED = marshal.loads({table!r})".encode()
    load_what_is_needed(sources, read_zip(stdlib))
    used = {
        origin.partition(".zip/")[2]
        for module in list(sys.modules.values())
        if isinstance(origin := getattr(module, "__file__", None), str)
    }
    files = {name: data for name, data in read_zip(library).items() if name in used}
    files["compiled_at_build.pyc"] = compiled(loader, "compiled_at_build.py")
    write_zip(f"{folder}/stdlib.zip", files)
    return wheel

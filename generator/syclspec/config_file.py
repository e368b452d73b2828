"""Settings from `syclspec.toml`, or from `[tool.syclspec]` in `pyproject.toml`."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from syclspec.config import Config, Erratum, ImplementationConfig, LintConfig
from syclspec.errors import SyclspecError
from syclspec.files import display_path, read_text

_PYPROJECT = "pyproject.toml"
_SECTIONS: dict[str, type[msgspec.Struct]] = {
    "lint": LintConfig,
    "errata": Erratum,
    "implementation": ImplementationConfig,
}
_SEE_DOCS = "docs/configuration.md lists the settings."


def load_config(path: str | Path | None = None) -> Config:
    """The settings in `path`, or the nearest at or above that folder or the working directory."""
    file: Path | None = Path.cwd() if path is None else Path(path)
    if file and file.is_dir():
        file = _nearest(file.absolute())
    if file is None:
        return Config()
    text = read_text(file)
    table = _parse(text, file)
    if file.name.lower() == _PYPROJECT:
        table = _tool_table(table) or {}
    folder = file.absolute().parent

    def path_from_file(_: type, value: object) -> Path:
        if not isinstance(value, str):
            raise TypeError(f"Expected a path in quotes, got `{type(value).__name__}`")
        return Path(display_path(folder / Path(value).expanduser()))

    try:
        if "file" in table:
            raise msgspec.ValidationError("Object contains unknown field `file`")
        config = msgspec.convert(table, Config, dec_hook=path_from_file)
    except msgspec.ValidationError as error:
        raise _explain(str(error), text, file) from None
    # A header is named by its path, or else as on the include path.
    includes = tuple(str(folder / h) if (folder / h).is_file() else h for h in config.includes)
    return msgspec.structs.replace(config, file=file, root=config.root or folder, includes=includes)


def _nearest(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        own, shared = folder / "syclspec.toml", folder / _PYPROJECT
        if own.is_file():
            return Path(display_path(own))
        # Somebody else's broken pyproject.toml is not ours to complain about.
        mentions_us = shared.is_file() and b"syclspec" in shared.read_bytes()
        if mentions_us and _tool_table(_parse(read_text(shared), shared)) is not None:
            return Path(display_path(shared))
        if (folder / ".git").exists():
            break
    return None


def _tool_table(document: dict[str, Any]) -> Any:
    tools = document.get("tool")
    return tools.get("syclspec") if isinstance(tools, dict) else None


def _parse(text: str, file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise SyclspecError("The TOML is nested too deeply.", _SEE_DOCS, file) from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else text.count("\n") + 1
        raise SyclspecError(
            f"This is not valid TOML: {error}.",
            "Put text in straight quotes, and a path with backslashes in single quotes.",
            file,
            line,
        ) from None


def _explain(problem: str, text: str, file: Path) -> SyclspecError:
    """Turn msgspec's "Expected X - at `$.lint.select`" into a line and a remedy."""
    cause, _, place = problem.partition(" - at ")
    keys = re.findall(r"\.([\w-]+)(?:\[(\d+)\])?", place)
    if unknown := re.search(r"unknown field `(.*)`", cause):
        section = _SECTIONS.get(keys[-1][0], Config) if keys else Config
        names = [f.encode_name for f in msgspec.structs.fields(section) if f.name != "file"]
        close = difflib.get_close_matches(unknown[1].lower(), names, 1)
        remedy = f"Did you mean `{close[0]}`?" if close else f"Known here: {', '.join(names)}."
        line = _line_of([*keys, (unknown[1], "")], text)
        return SyclspecError(f"There is no setting `{unknown[1]}`.", remedy, file, line)
    name = ".".join(key for key, _ in keys) or "tool.syclspec"
    remedy = 'Write a list, such as ["a"].' if "Expected `array`" in cause else _SEE_DOCS
    return SyclspecError(f"`{name}` is wrong: {cause}.", remedy, file, _line_of(keys, text))


def _line_of(keys: list[tuple[str, str]], text: str) -> int:
    position = max(text.find("[tool.syclspec"), 0)
    for key, index in keys:
        pattern = re.compile(rf"(?<![\w-]){re.escape(key)}[\"']?[ \t]*[=\].]")
        if found := list(pattern.finditer(text, position)):
            position = found[min(int(index or 0), len(found) - 1)].start()
    return text.count("\n", 0, position) + 1

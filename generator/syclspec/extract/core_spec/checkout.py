"""What the build of SYCL-Docs knows and its text does not."""

import re
from pathlib import Path

from msgspec.structs import replace

from syclspec.config import Config
from syclspec.source import Sources

_BOOK = "syclbase.adoc"


def is_core(path: Path) -> bool:
    return path.name.lower() == _BOOK


def configured(path: Path, config: Config, sources: Sources) -> Config:
    """With the attributes that the build sets, for the book or one of its appendices."""
    folder = sources.real_path(path).parent
    if not is_core(path):
        if folder.name != "extensions" or not sources.is_file(folder.parent / _BOOK):
            return config
        folder = folder.parent
    folders = {"header_dir@": folder / "headers", "code_dir@": folder / "code"}
    attributes = {name: path.as_posix() for name, path in folders.items()}
    root = sources.project_root(folder / _BOOK, config.root)
    return replace(config, root=root, attributes=attributes | config.attributes)


def revision(book: Path, sources: Sources) -> str:
    """ "SYCL 2020 revision 11" """
    file = sources.real_path(book).parent.parent / "sycl_version.txt"
    text = sources.read(file).text if sources.is_file(file) else ""
    values = dict(re.findall(r"^SYCL(VERSION|REVISION)\s*=\s*(\S+)", text, re.MULTILINE))
    if len(values) < 2:
        return "an unknown revision of SYCL"
    return f"SYCL {values['VERSION']} revision {values['REVISION']}"

"""Start a spec."""

import os
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.files import display_path, write_atomically
from syclspec.model import NewSpec
from syclspec.scaffold import starter_spec


def new_spec(name: str, folder: str | os.PathLike[str] = ".") -> NewSpec:
    """Write a spec that lints clean, in the house style of its name. Nothing is overwritten."""
    file_name, text = starter_spec(name, Path(folder).resolve().name)
    path = Path(folder, file_name)
    remedy = "Choose another name or folder."
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        spellings = {f"{path.stem}.adoc", f"{path.stem}.asciidoc"}
        for other in path.parent.iterdir():
            if other.name.lower() in spellings:
                raise SyclspecError("This spec exists already.", remedy, display_path(other))
        path.touch(exist_ok=False)  # claims the name, in case another process wants it too
    except OSError as error:
        raise SyclspecError(f"Cannot write the spec: {error.strerror}.", remedy, path) from None
    try:
        write_atomically(path, text)
    except SyclspecError:
        path.unlink()
        raise
    return NewSpec(extension=path.stem, file=display_path(path))

"""A complete little spec, in the house style that its name calls for."""

import re
from pathlib import Path
from string import Template

from syclspec.errors import SyclspecError
from syclspec.model import Status

_NAME = re.compile(r"sycl_(?:ext_(?!khr_)([a-z][a-z0-9]*)|khr)_([a-z0-9]+(?:_[a-z0-9]+)*)")
_MAX_NAME_LENGTH = 120
_STATUS_TEXTS = {
    Status.PROPOSED: "This is a proposed extension. No implementation has to provide it yet.",
    Status.EXPERIMENTAL: "This is an experimental extension. Its interface may still change.",
    Status.SUPPORTED: "This extension is implemented and fully supported.",
    Status.DEPRECATED: "This extension is deprecated. New code should not use it.",
    Status.REMOVED: "This extension has been removed.",
}


def starter_spec(name: str, folder_name: str) -> tuple[str, str]:
    """The file name and text of a new spec. A folder that is named for a status gives it that."""
    stem = name.lower().removesuffix(".asciidoc").removesuffix(".adoc")
    if len(stem) > _MAX_NAME_LENGTH or not (parts := _NAME.fullmatch(stem)):
        raise SyclspecError(
            f"{name!r} is not an extension's name.",
            "Write sycl_ext_<vendor>_<name> or sycl_khr_<name>, in letters, digits and single "
            f"underscores, with at most {_MAX_NAME_LENGTH} characters. Name a folder with -o.",
        )
    vendor, short_name = parts.groups()
    status = next((each for each in _STATUS_TEXTS if each == folder_name.lower()), Status.PROPOSED)
    template = "oneapi.asciidoc" if vendor else "khronos.adoc"
    suffix = Path(template).suffix
    unstable = status in (Status.PROPOSED, Status.EXPERIMENTAL)
    text = Template(Path(__file__).with_name(template).read_text(encoding="utf-8")).substitute(
        name=stem,
        macro=stem.upper(),
        short_name=short_name,
        anchor="khr-" + short_name.replace("_", "-"),
        function_anchor="khr-count-" + short_name.replace("_", "-"),
        namespace=f"sycl::ext::{vendor}" + "::experimental" * unstable,
        status=_STATUS_TEXTS[status],
    )
    return stem + (name[len(stem) :].lower() or suffix), text

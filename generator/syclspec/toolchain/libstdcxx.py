"""The few lines of libstdc++ 16 that libclang 18 cannot read, and their equivalents."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from syclspec.toolchain.cache import cached, digest

_EQUIVALENTS = {
    # A hidden friend's trailing return type, which it evaluates while the class is incomplete.
    "bits/stl_iterator.h": (b"-> decltype(__lhs.base() - __rhs.base())", b"-> difference_type"),
    "bits/atomic_wait.h": (b"__builtin_popcountg(", b"__builtin_popcountll("),
    "mdspan": (b"initializer_list{static_cast", b"initializer_list<_IndexType>{static_cast"),
}


def readable_copies(system_dirs: Iterable[Path]) -> Path | None:
    """A folder to search before these, with a copy of each header that needs such a change."""
    changed = {name: text for folder in system_dirs for name, text in _changed(folder).items()}
    if not changed:
        return None

    def build(folder: Path) -> None:
        for name, text in changed.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(text)

    return cached("libstdcxx", digest(changed), build)


@cache
def _changed(folder: Path) -> dict[str, bytes]:
    # Earlier releases have these lines in places where they are read well, and mean more.
    if not (folder / "inplace_vector").is_file():  # new in 16
        return {}
    texts = {
        name: (folder / name).read_bytes() for name in _EQUIVALENTS if (folder / name).exists()
    }
    return {name: text.replace(*_EQUIVALENTS[name]) for name, text in texts.items()}

"""One self-contained page for any number of runs."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from syclspec.errors import SyclspecError
from syclspec.files import write_atomically
from syclspec.model import Outcome, Page, Run
from syclspec.report.html.merging import comparisons, merge
from syclspec.report.html.plots import plots
from syclspec.report.html.sections import SYMBOLS, code_spans, sections
from syclspec.report.terminal import printable

_MARK = b'<meta name="generator" content="syclspec">'


def write_page(runs: Sequence[Run], path: Path) -> Page:
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as existing:
            if _MARK not in existing.read(1024):
                raise SyclspecError(
                    "This file is not a syclspec report, so it was left alone.",
                    "Choose another name, or delete it.",
                    path,
                )
    snapshots = merge(runs)
    columns = [column for snapshot in snapshots for column in snapshot.columns.values()]
    extensions = sections(runs, columns)
    assets = files(__name__) / "assets"
    style, script = ((assets / name).read_text("utf-8") for name in ("page.css", "page.js"))
    environment = Environment(
        loader=PackageLoader(__name__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["code_spans"] = code_spans
    html = environment.get_template("page.html.j2").render(
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        symbols=SYMBOLS,
        outcomes=list(Outcome),
        several_runs=len(runs) > 1,
        snapshots=snapshots,
        columns=columns,
        sections=extensions,
        comparisons=comparisons(snapshots),
        plots=plots(snapshots),
    )
    write_atomically(path, printable(html))
    return Page(
        file=path.as_posix(),
        columns=tuple(column.label for column in columns),
        extensions=tuple(section.name for section in extensions),
    )


def _hash(text: str) -> str:
    """For the content security policy, which lets only our own script and style run."""
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

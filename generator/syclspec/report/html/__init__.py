"""One self-contained page for any number of runs."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from syclspec.errors import SyclspecError
from syclspec.files import write_atomically
from syclspec.model import Page, Run
from syclspec.report.html.changes import comparisons
from syclspec.report.html.columns import anchor, name_runs, state
from syclspec.report.html.counts import STATES
from syclspec.report.html.extensions import extension_parts
from syclspec.report.html.plots import plots
from syclspec.report.terminal import counted, printable

_MARK = b'<meta name="generator" content="syclspec">'


def write_page(runs: Sequence[tuple[str, Run]], path: Path) -> Page:
    """Each run comes with the name of its file, which may be empty."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as existing:
            if _MARK not in existing.read(1024):
                raise SyclspecError(
                    "This file is not a syclspec report, so it was left alone.",
                    "Choose another name, or delete it.",
                    path,
                )
    # The newest run is the one that is asked about, so its columns come first.
    named = name_runs(runs)[::-1]
    parts = extension_parts(named)
    assets = files(__name__) / "assets"
    style, script = ((assets / name).read_text("utf-8") for name in ("page.css", "page.js"))
    environment = Environment(
        loader=PackageLoader(__name__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(code_spans=_code_spans, counted=counted, state=state)
    html = environment.get_template("page.html.j2").render(
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        anchor=anchor,
        states=STATES,
        runs=named,
        parts=parts,
        comparisons=comparisons(named[::-1]),
        plots=plots(named[::-1]),
    )
    write_atomically(path, printable(html))
    return Page(
        file=path.as_posix(),
        columns=tuple(f"{run.label}, {column.place}" for run in named for column in run.columns),
        extensions=tuple(dict.fromkeys(part.name for part in parts)),
    )


def _code_spans(text: str) -> Markup:
    """Escape a spec's text, and show what it has in backticks as code."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return escape(text)
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if i % 2 else part for i, part in enumerate(parts))


def _hash(text: str) -> str:
    """For the content security policy, which lets only our own script and style run."""
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

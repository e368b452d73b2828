"""What a run has to say about the baseline's entries."""

from collections.abc import Iterator, Sequence

from syclspec.report.terminal import Style


def baseline_lines(stale: Sequence[str], dropped: Sequence[str], style: Style) -> Iterator[str]:
    lists = {
        "Stale baseline entries, which no longer fail (--update-baseline drops them):": stale,
        "Dropped from the baseline, since they no longer fail:": dropped,
    }
    for heading, entries in lists.items():
        if entries:
            yield from (style(heading, "warning"), *(style(f"  {id}") for id in entries), "")

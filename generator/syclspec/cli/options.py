"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from msgspec.structs import replace

import syclspec
from syclspec.config import ImplementationConfig
from syclspec.model import Outcome

_Command = TypeVar("_Command", bound=Callable[..., Any])
_Decorator = Callable[[_Command], _Command]

PATH = click.Path(path_type=Path, readable=False)


def _together(*decorators: _Decorator[Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def output_format(*further: str) -> Callable[[_Command], _Command]:
    choices = click.Choice(["text", "json", *further], case_sensitive=False)
    return click.option("--format", "form", type=choices, default="text", help="What to print.")


config_file = click.option(
    "--config", type=PATH, metavar="FILE", help="Read settings from this file, not the nearest."
)
specs = _together(click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]..."), config_file)
implementation = _together(
    click.option(
        "--sycl-root",
        type=PATH,
        metavar="DIR",
        help="The implementation's install prefix or build tree. Default: the one beside syclspec.",
    ),
    click.option(
        "-I", "include_dirs", type=PATH, multiple=True, metavar="DIR", help="Search for headers."
    ),
    click.option("-D", "defines", multiple=True, metavar="NAME[=VALUE]", help="Define a macro."),
    click.option(
        "--include",
        "includes",
        multiple=True,
        metavar="HEADER",
        help="Read this header after <sycl/sycl.hpp>, such as a prototype of an extension.",
    ),
    click.option("--cxx", metavar="COMPILER", help="The C++ compiler, with any arguments."),
    click.option("--std", metavar="STANDARD", help="The C++ standard, such as c++20."),
)
baseline = _together(
    click.option("--baseline", type=PATH, metavar="FILE", help="The known failures."),
    click.option(
        "--update-baseline",
        is_flag=True,
        help="Add new failures to it, and drop the entries that pass.",
    ),
    click.option("--reason", default="", help="The reason to give the new entries."),
)
results = _together(
    click.option(
        "-k", "select", multiple=True, metavar="TEXT", help="Only the results whose id holds TEXT."
    ),
    click.option(
        "--section",
        "sections",
        multiple=True,
        metavar="SECTION",
        help="Only the results of this section of the spec, such as 4.6.",
    ),
    click.option(
        "--fail-on",
        type=click.Choice([outcome.value for outcome in Outcome], case_sensitive=False),
        multiple=True,
        help="Exit 1 if any result has this outcome, known or not.",
    ),
    click.option(
        "--require",
        multiple=True,
        metavar="EXTENSION",
        help="Exit 1 unless this extension is implemented and was checked.",
    ),
    click.option("--html", type=PATH, metavar="FILE", help="Also write a page of the results."),
    click.option("-v", "--verbose", is_flag=True, help="List every result."),
    output_format("junit"),
)


def configuration(config: Path | None, **overrides: Any) -> "syclspec.Config":
    """The settings from the file, then the command line's. -I and -D add to the file's."""
    settings = syclspec.load_config(config)
    given = {name: value for name, value in overrides.items() if value}
    if "include_dirs" in given:
        given["include_dirs"] += settings.include_dirs
    if "defines" in given:
        given["defines"] = settings.defines + given["defines"]
    described, named = settings.sycl_root, given.get("sycl_root")
    if described and named and described.resolve() != named.resolve():
        given["implementation"] = ImplementationConfig()  # the file describes another one
    return replace(settings, **given)


def take_policy(options: dict[str, Any]) -> "syclspec.Policy":
    """Remove the options that make a policy from a command's keyword arguments."""
    return syclspec.Policy(
        select=options.pop("select"),
        sections=options.pop("sections"),
        fail_on=tuple(map(Outcome, options.pop("fail_on"))),
        require=options.pop("require"),
        update_baseline=options.pop("update_baseline"),
        reason=options.pop("reason"),
    )

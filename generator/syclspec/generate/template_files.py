"""The Jinja environment, in which a user's templates stand before ours."""

import traceback
from pathlib import Path

from jinja2 import (
    ChoiceLoader,
    Environment,
    FunctionLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
)

from syclspec.errors import SyclspecError
from syclspec.files import read_text

_PACKAGE = Path(__file__).parent
_SUFFIX = ".j2"


class TemplateError(SyclspecError):
    """A template is at fault, and not the spec that it was given."""


def builtin_templates() -> dict[str, Path]:
    """Our templates, by the name under which a user overrides each."""
    return {path.name: path for path in sorted(_PACKAGE.glob(f"**/templates/*{_SUFFIX}"))}


def make_environment(overrides: Path | None = None) -> Environment:
    """Templates come from `overrides` first. Ours are also there as `default/NAME`."""
    builtin = _loader(builtin_templates())
    own = _loader(_user_templates(overrides) if overrides else {})
    return Environment(
        loader=ChoiceLoader([own, builtin, PrefixLoader({"default": builtin})]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(environment: Environment, template: str, /, **values: object) -> str:
    """The text of a template. Whatever goes wrong in it is reported at its own line."""
    remedy = "Correct the template, or remove it to use the built-in one."
    try:
        return environment.get_template(template).render(values)
    except TemplateSyntaxError as error:
        cause = f"The template is not valid Jinja: {str(error.message).rstrip('.')}."
        raise TemplateError(cause, remedy, error.filename, error.lineno) from None
    except SyclspecError:
        raise
    except Exception as error:  # a template can raise anything
        frames = traceback.extract_tb(error.__traceback__)
        place = next((f for f in reversed(frames) if f.filename.endswith(_SUFFIX)), None)
        if place is None:
            raise
        cause = f"The template failed: {_explain(error, template)}."
        raise TemplateError(cause, remedy, place.filename, place.lineno) from None


def _explain(error: Exception, template: str) -> str:
    if isinstance(error, TemplateNotFound):
        return f"there is no template {error.name!r}"
    if isinstance(error, RecursionError):
        return f"it uses itself without end (the built-in one is 'default/{template}')"
    return str(error).rstrip(".") or type(error).__name__


def _user_templates(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise TemplateError(
            "There is no such folder of templates.", "Create it, or correct its path.", folder
        )
    known = builtin_templates()
    found = {path.name.lower(): path for path in sorted(folder.iterdir()) if path.is_file()}
    for name, path in found.items():
        misnamed = name.endswith((_SUFFIX, ".jinja", ".jinja2")) or name + _SUFFIX in known
        if misnamed and name not in known and not name.startswith(("_", ".")):
            raise TemplateError(
                "This file overrides no template, so it would have no effect.",
                f"Name it one of {', '.join(known)}; or, if it is only included by others, "
                "begin its name with an underscore.",
                path,
            )
    return found


def _loader(paths: dict[str, Path]) -> FunctionLoader:
    def load(name: str) -> tuple[str, str, None] | None:
        path = paths.get(name.lower())
        return None if path is None else (read_text(path), str(path), None)

    return FunctionLoader(load)

"""The context that a fragment leaves out, supplied so that more of it can be checked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from syclspec.cpp import Token
from syclspec.lint.compile.context import CompileContext
from syclspec.lint.compile.header_probe import Meaning
from syclspec.lint.compile.prelude import ShadowPrelude

# What authors call their objects. One letter counts only if a member is asked of it.
_CONVENTIONS = {
    "queue": r"[qQ]\d?|\w*[qQ]ueue\d?",
    "device": r"d|[dD]ev\d?|\w*[dD]evice\d?",
    "handler": r"h|[cC][gG][hH]",
    "context": r"[cC]txt?|\w*[cC]ontext",
    "platform": r"\w*[pP]latform",
}
_UNAMBIGUOUS_NAMESPACES = frozenset({"ext", "khr", "access", "usm"})


def namespace_aliases(examples: Iterable[Sequence[Token]]) -> dict[str, str]:
    """The aliases that any of the examples defines, since a later one may rely on them."""
    code = " ".join(token.text for tokens in examples for token in tokens)
    # With `using` it is a slip that is reported; only a vendor's namespaces tell it from a type.
    written = r"\bnamespace (\w+) = (?::: )?(sycl(?: :: \w+)*) ;"
    slipped = r"\busing (\w+) = (sycl :: (?:khr|ext :: \w+)(?: :: experimental)?) ;"
    return dict(re.findall(slipped, code)) | dict(re.findall(written, code))


def declarations_for(
    names: Iterable[str], aliases: dict[str, str], prelude: ShadowPrelude, context: CompileContext
) -> Iterator[str]:
    """What the `using namespace` or alias that the fragment leaves out would bring in."""
    for name in names:
        own = [e for e in context.own.get(name, ()) if not e.parent and not e.extends_core]
        real = f"sycl::{name}"
        if name in aliases:
            yield f"namespace {name} = {aliases[name]};"
        elif name in _UNAMBIGUOUS_NAMESPACES and (
            real in prelude.namespaces or real in prelude.imported
        ):
            yield f"namespace {name} = {real};"
        elif prelude.imported.get(real) is Meaning.ENTITY:
            if not own:
                yield f"using {real};"
        elif len({each.scope for each in own}) == 1 and "::info::" not in own[0].qualified_name:
            yield f"using {own[0].qualified_name};"


def guessed_objects(names: Iterable[str], tokens: Sequence[Token]) -> dict[str, str]:
    """The core class of each undeclared name that, by convention, is an object of it."""
    following: dict[str, set[str]] = {}
    for token, after in pairwise(tokens):
        following.setdefault(token.text, set()).add(after.text)
    return {
        name: core_class
        for name in names
        for core_class, pattern in _CONVENTIONS.items()
        if re.fullmatch(pattern, name)
        if (uses := following.get(name, set())) <= {".", ",", ")", "}"}
        if len(name) > 1 or name in "qQ" or "." in uses
    }

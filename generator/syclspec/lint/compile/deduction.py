"""Calls that leave out a template argument which no function argument could supply.

The compiler sees these only where it knows every argument's type and instantiates the code, which
it does neither in a fragment nor in many a generic kernel.
"""

from collections.abc import Collection, Iterator, Sequence

from syclspec.core import ALL_CORE_NAMES
from syclspec.cpp import ALL_KEYWORDS, Token, identifiers, is_word, split_at_commas
from syclspec.lint.compile.context import CompileContext
from syclspec.lint.compile.messages import Advice, is_kernel_name
from syclspec.lint.compile.rewrites import bracket_pairs
from syclspec.model import Declaration, Kind, Severity
from syclspec.model.declarations import UNSPECIFIED


def undeducible_calls(
    tokens: Sequence[Token], declared: Collection[str], context: CompileContext
) -> Iterator[tuple[Token, Advice]]:
    """`declared` are the names to which the code itself gives a meaning."""
    texts = [token.text for token in tokens]
    closers = bracket_pairs(texts)
    for index, name in enumerate(texts):
        overloads = context.own.get(name)
        if not overloads or name in declared or name in ALL_CORE_NAMES or name in context.theirs:
            continue
        after, given = index + 1, 0
        if texts[after : after + 1] == ["<"] and after in closers:
            inside = texts[after + 1 : closers[after]]
            if "..." in inside:
                continue
            after, given = closers[after] + 1, len(split_at_commas(inside))
        before = texts[index - 1] if index else ""
        kind = Kind.METHOD if before in {".", "->", "template"} else Kind.FUNCTION
        is_call = texts[after : after + 1] == ["("] and (
            not is_word(before) or before in ALL_KEYWORDS
        )
        lacking = [_undeducible(each, given) if each.kind is kind else None for each in overloads]
        if is_call and all(lacking) and _is_the_specs(texts, index, overloads[0], context):
            message = f"This call of `{name}` gives no `{lacking[0]}`, which cannot be deduced."
            remedy = f"Give it as a template argument: `{overloads[0].signature}`."
            yield tokens[index], Advice(Severity.ERROR, message, remedy)


def _undeducible(function: Declaration, given: int) -> str | None:
    types = " ".join(each.type for each in function.parameters)
    if UNSPECIFIED in types:
        return None
    for each in (function.template_parameters or ())[given:]:
        is_optional = each.default is not None or each.pack or is_kernel_name(each.name or "")
        if each.name and not is_optional and each.name not in identifiers(types):
            # The type of a value that is deduced is deduced with it.
            others = " ".join(other.type for other in function.template_parameters or ())
            if each.name not in identifiers(others):
                return each.name
    return None


def _is_the_specs(
    texts: Sequence[str], index: int, function: Declaration, context: CompileContext
) -> bool:
    """Whether no other library's function of this name can be meant."""
    if not context.was_read_fully or texts[max(index - 2, 0) : index] == ["std", "::"]:
        return False
    is_distinct = function.kind is Kind.FUNCTION or "_" in function.name
    return is_distinct and context.provider(function.name) is None

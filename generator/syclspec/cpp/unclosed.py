"""Comments, conditionals and braces that lack a partner, and so take in other declarations."""

from collections.abc import Iterator, Mapping, Sequence

from syclspec.cpp.directives import Guards
from syclspec.cpp.entities import CodeFault
from syclspec.cpp.tokens import Token


def unclosed(at: Token, message: str, remedy: str) -> CodeFault:
    subject = at.text.partition("\n")[0].strip()
    return CodeFault(
        at=at,
        start=at.start,
        end=at.end,
        lost=True,
        message=message,
        remedy=remedy,
        subject=subject,
        certain=True,
    )


def unclosed_comments(comments: Sequence[Token]) -> Iterator[CodeFault]:
    """Those that run to the end of the code, or over a declaration to another comment's end."""
    for comment in (each for each in comments if each.text.startswith("/*")):
        own, opens_another, _ = comment.text[2:].partition("/*")
        is_code = any(line.rstrip().endswith((";", "{")) for line in own.split("\n")[:-1])
        if not comment.text[2:].endswith("*/") or (opens_another and is_code):
            opening = comment._replace(text="/*", length=2)
            yield unclosed(opening, "This comment is never closed.", "Add `*/`.")


def unclosed_conditionals(conditions: Guards, directives: Sequence[Token]) -> Iterator[CodeFault]:
    for opening in conditions.unclosed[-1:]:
        if conditions.at(directives[-1].line).never:
            yield unclosed(opening, "This conditional is never closed.", "Add `#endif`.")


def unopened_braces(tokens: Sequence[Token], closers: Mapping[int, int]) -> Iterator[CodeFault]:
    """A `};` that ends a namespace or nothing while a `}` is left over: a type lacks its `{`."""
    openers = {closer: opener for opener, closer in closers.items()}
    ends = [index for index, token in enumerate(tokens) if token.text == "}"]
    if all(index in openers for index in ends):
        return
    texts = [*(token.text for token in tokens), ""]
    has_type = not {"class", "struct", "enum"}.isdisjoint(texts)
    for index in (each for each in ends if has_type and texts[each + 1] == ";"):
        if index not in openers or _opens_namespace(texts, openers[index]):
            yield unclosed(tokens[index], "No `{` opens the body that ends here.", "Add it.")
            return


def unclosed_namespaces(tokens: Sequence[Token], closers: Mapping[int, int]) -> Iterator[CodeFault]:
    """A missing `}` does no harm, unless a namespace ends and more is declared after it."""
    texts = [token.text for token in tokens]
    opening = [i for i, text in enumerate(texts) if text == "{" and _opens_namespace(texts, i)]
    ends = [closers[index] for index in opening if index in closers]
    if len(ends) < len(opening) and ends and set(texts[min(ends) :]) - {"}", ";"}:
        first = tokens[next(index for index in opening if index not in closers)]
        yield unclosed(first, "This namespace, or one within it, is never closed.", "Add `}`.")


def _opens_namespace(texts: Sequence[str], index: int) -> bool:
    while index > 1 and texts[index - 2] == "::":
        index -= 2
    return index > 1 and texts[index - 2] == "namespace"

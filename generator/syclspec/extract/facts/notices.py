"""Short statements about where and how an API may be used."""

import re
from collections.abc import Iterator

from syclspec.core import CORE_CLASSES, core_type
from syclspec.extract.facts.claims import Claim
from syclspec.extract.facts.expressions import unknown
from syclspec.extract.facts.sentences import CODE, code_in
from syclspec.model.facts import FactKind

_ITSELF = (
    r"(?:(?:th(?:is|ese|e)|all)(?: \w+){,2}? (?:functions?|class(?:es)?|constructors?"
    r"|types?|quer(?:y|ies)"
    r"|overloads?|apis?|descriptors?|property|enumerators?|operators?)|it|(?:the "
    rf")?(?P<name>{CODE})(?: \w+){{,2}}?)"
)
_ONLY = (
    r"(?:(?:may|can|must|shall) (?:only be|be) (?:called|used|invoked)|(?:is|are) (?:only )?"
    r"(?:available|supported|valid|callable|usable|called))(?: only)? (?:from )?(?:within"
    r"|inside(?: of)?|in|on|from)"
)
_KERNEL = (
    r"(?:an? |the )?(?:SYCL[ -])?(?:device code|(?:device|kernel)[ -]functions?|kernels?|device)\b"
)
_HOST = r"(?:an? |the )?host(?: code| thread| application|$|,)"
_PARTLY = "if|when|unless|only|except|for|to|on|with"
_HEADER = re.compile(r"[<\"`]((?:sycl|CL)/[\w./-]+\.h(?:pp)?)[>\"`]")


def notices(text: str, name: str, *, is_precondition: bool) -> Iterator[Claim]:
    """What the sentence says of the declaration that has this name."""
    if re.match(r"deprecated(?:$|[,.:]| in | since )", text, re.IGNORECASE):
        yield Claim(FactKind.DEPRECATED)
    caller = "calling work-item|currently executing (?:kernel|work-item)"
    if re.search(rf"\b(?:{caller})", text) and (is_precondition or "host" not in text):
        yield Claim(FactKind.KERNEL_ONLY)
    subject = re.match(
        rf"(?:{_ITSELF} )?(?=may |can|must |shall |is |are |has )", text, re.IGNORECASE
    )
    if not subject or (subject["name"] and _last_name(subject["name"]) != name):
        return
    said = text[subject.end() :].lower()
    if re.match(rf"(?:is|are|has been) (?:now )?deprecated\b(?!,? (?:{_PARTLY}) )", said):
        yield Claim(FactKind.DEPRECATED)
    place = re.match(rf"{_ONLY} (.+)", said)
    if place and (" only " in f" {said}" or is_precondition or said.startswith("must")):
        if re.match(_HOST, place[1]) and " or " not in place[1].partition(",")[0]:
            yield Claim(FactKind.HOST_ONLY)
        elif aspect := re.fullmatch(
            r"devices? that (?:has|have) `(?:sycl::)?aspect::(\w+)`", place[1].removeprefix("a ")
        ):
            yield Claim(FactKind.NEEDS_ASPECT, value=aspect[1])
        elif re.match(_KERNEL, place[1], re.IGNORECASE) and not re.search(
            r"host|^\S* ?devices? \w+ ", place[1]
        ):
            yield Claim(FactKind.KERNEL_ONLY)
    elif match := re.fullmatch(
        r"(?:may|can) only be \w+ (?:to|on|with|for) a device that has `(?:sycl::)?aspect::(\w+)`",
        said,
    ):
        yield Claim(FactKind.NEEDS_ASPECT, value=match[1])
    elif re.match(
        r"(?:cannot|must not|may not) be (?:called|used) (?:from|in|on) " + _KERNEL + "$", said
    ):
        yield Claim(FactKind.HOST_ONLY)


def _last_name(word: str) -> str:
    return re.split(r"[<(]", code_in(word))[0].rpartition("::")[2]


def property_owners(text: str, name: str) -> Iterator[Claim]:
    """The classes that take the property of this name."""
    if re.search(r"\b(?:not|cannot|if|unless)\b", text.partition(", ")[0], re.IGNORECASE):
        return
    classes = rf"((?:the |an? )?(?:SYCL )?{CODE}(?:(?:,| and| or|, and|, or) (?:the )?{CODE})*)"
    match = re.search(
        rf"(?:(?P<name>{CODE})|\bthis) (?:property )?(?:(?:can|may) be (?:passed to|used "
        r"with|given to|applied to)"
        r"|applies to|is a property (?:of|for)|(?<=property )for) (?:the constructors? of "
        rf")?{classes}",
        text,
        re.IGNORECASE,
    )
    if match and (not match["name"] or _last_name(match["name"]) == name):
        for word in re.findall(CODE, match[2]):
            if owner := core_type(code_in(word).removeprefix("sycl::")):
                yield Claim(FactKind.PROPERTY_OF, value=owner)


def scope_owner(scope: str) -> Iterator[Claim]:
    """SYCL declares the properties of `queue` in a namespace `property::queue`."""
    outer, _, name = scope.rpartition("::")
    if outer.endswith("::property") and name in CORE_CLASSES:
        yield Claim(FactKind.PROPERTY_OF, value=f"sycl::{name}")


def named_headers(text: str) -> Iterator[Claim]:
    if re.search(r"\b(?:header|include)", text) and not re.search(
        r"\b(?:not|example|could|e\.g)\b", text
    ):
        premise = re.search(r"\b(?:if|when) ([^,]+)", text, re.IGNORECASE)
        for path in _HEADER.findall(text):
            if path != "sycl/sycl.hpp" and ".." not in path:
                yield Claim(FactKind.HEADER, premise and unknown(premise[1]), value=path)

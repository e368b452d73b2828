"""Short, distinct identifiers for declarations."""

import re
from collections import Counter

from syclspec.cpp import is_word, tokenize
from syclspec.generate.python.operators import operator_word
from syclspec.generate.python_text import Names, snake_case
from syclspec.model import Extension, Kind, Qualifier

_MAX_NAME = 70
_UNTELLING = {"const", "std", "sycl", "ext", "oneapi", "experimental"}


def stems_of(extension: Extension) -> dict[str, str]:
    """For each declaration, what to name its tests after: an overload's has its parameters."""
    overloads = Counter(declaration.qualified_name for declaration in extension.declarations)
    identifiers = Names()
    stems = {}
    for declaration in extension.declarations:
        is_member = declaration.parent or declaration.extends_core
        words = [declaration.scope.rpartition("::")[2]] if is_member else []
        is_constructor = declaration.kind is Kind.CONSTRUCTOR
        words.append("constructor" if is_constructor else operator_word(declaration))
        if overloads[declaration.qualified_name] > 1:
            words += [each.name or _head(each.type) for each in declaration.parameters]
            words += map(_head, declaration.specialization or ())
            words += ["const"] * (Qualifier.CONST in declaration.qualifiers)
        stem = re.sub(r"[^a-z0-9]+", "_", snake_case("_".join(words)))[:_MAX_NAME].strip("_")
        stems[declaration.id] = identifiers.claim(stem)
    return stems


def _head(type_: str) -> str:
    words = (each for each in tokenize(type_) if is_word(each) or each.isdecimal())
    return next((word for word in words if word not in _UNTELLING), "")

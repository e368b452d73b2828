"""Writes the catalogue of core names: `python -m syclspec.extract.core_spec.catalogue BOOK`."""

import sys
from pathlib import Path

from syclspec.core import CoreDeclaration
from syclspec.core.catalogue import CATALOGUE
from syclspec.cpp import KEYWORDS, identifiers
from syclspec.extract.reader import read_spec
from syclspec.files import write_atomically
from syclspec.model.declarations import UNSPECIFIED, Declaration, Kind, Qualifier, TemplateParameter
from syclspec.model.extensions import Extension

_LEFT_OUT = {Kind.DEDUCTION_GUIDE, Kind.DESTRUCTOR, Kind.MACRO}


def catalogue_text(core: Extension) -> str:
    """A row for each name that every implementation declares, from its first declaration."""
    rows: dict[str, CoreDeclaration] = {}
    for each in core.declarations:
        is_implied = each.name.startswith("operator") or each.name == "return_type"
        is_implied &= each.scope != "sycl::backend_traits"
        if not (is_implied or each.kind in _LEFT_OUT or each.availability == "backend"):
            rows.setdefault(each.qualified_name, _row(each))
    lines = [("name", "kind", "template parameters"), *sorted(rows.values())]
    return "".join("\t".join(line).rstrip() + "\n" for line in lines)


def _row(declaration: Declaration) -> CoreDeclaration:
    kind = str(declaration.kind)
    if declaration.kind is Kind.CLASS and Qualifier.STRUCT in declaration.qualifiers:
        kind = "struct"
    elif declaration.type == UNSPECIFIED and declaration.scope_source == "prose":
        kind = "class" if declaration.kind is Kind.ALIAS else kind  # `half`, given only in words
    is_type = declaration.kind in {Kind.CLASS, Kind.ALIAS} and declaration.parent is None
    parameters = (declaration.template_parameters or ()) if is_type else ()
    return CoreDeclaration(declaration.qualified_name, kind, ", ".join(map(_spelt, parameters)))


def _spelt(parameter: TemplateParameter) -> str:
    """As it can be written in any namespace."""
    first = next(iter(identifiers(parameter.type)), "std")
    is_sycls = first not in {"std", "sycl", "size_t", *KEYWORDS}
    type_ = "sycl::" * is_sycls + parameter.type + "..." * parameter.pack
    return f"{type_} {parameter.name or ''}".strip()


if __name__ == "__main__":
    write_atomically(CATALOGUE, catalogue_text(read_spec(Path(sys.argv[1]), facts=False).extension))

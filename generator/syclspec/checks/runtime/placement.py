"""Whether an API is called on the host or in a kernel."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal

from syclspec.checks.prober import Prober
from syclspec.checks.samples import Sample
from syclspec.core import REFERENCE_CLASSES
from syclspec.cpp import CLASSES, FUNCTIONS, name_paths, tokenize
from syclspec.model import Declaration, Kind
from syclspec.model.facts import FactKind

Place = Literal["host", "device"]

_HOST_CLASSES = (
    *REFERENCE_CLASSES,
    *("handler", "buffer", "host_accessor", "kernel_bundle", "kernel_id", "property_list"),
    *("exception", "exception_list", "sampled_image", "unsampled_image", "interop_handle"),
)
_HOST_LIBRARY = (
    *("vector", "string", "function", "shared_ptr", "unique_ptr", "error_code"),
    *("istream", "ostream", "basic_istream", "basic_ostream", "basic_string"),
)
_KERNEL_CLASSES = (
    *("nd_item", "item", "h_item", "group", "sub_group", "device_event", "kernel_handler"),
    *("multi_ptr", "atomic_ref", "atomic"),
)
_PLACES: dict[str, Place] = {
    **{f"sycl::{name}": "host" for name in _HOST_CLASSES},
    **{f"std::{name}": "host" for name in _HOST_LIBRARY},
    **{f"sycl::{name}": "device" for name in _KERNEL_CLASSES},
}
_STATED: dict[FactKind, Place] = {
    FactKind.KERNEL_ONLY: "device",
    FactKind.HOST_ONLY: "host",
    FactKind.THROWS: "host",
}


class Placement:
    """Goes by the spec's facts, then by the types in a signature, then by how those are used."""

    def __init__(self, prober: Prober, samples: Callable[[Declaration], Sequence[Sample]]) -> None:
        self._prober, self._samples = prober, samples
        extension = prober.extension
        self._stated: dict[str, Place] = {}
        for kind, place in _STATED.items():  # a class that throws may still be used in kernels
            for fact in extension.facts:
                if fact.kind is kind:
                    self._stated.setdefault(fact.declaration, place)
        self._functions = [each for each in extension.declarations if each.kind in FUNCTIONS]
        self._named: dict[str, set[str]] = {}

    def of(self, declaration: Declaration) -> Place | None:
        """None if nothing tells, as for a function of numbers, or if its classes serve in both."""
        if place := self.direct(declaration):
            return place
        related = [declaration.qualified_name, *self._names(declaration)]
        places = {place for name in related for place in self._uses.get(name, ())}
        return places.pop() if len(places) == 1 else None

    @cached_property
    def likeliest(self) -> Place:
        """What has no place of its own is for kernels, unless all the rest is for the host."""
        own = self._prober.resolver.own
        # A property is made on the host even if it is for a kernel.
        properties = {name for name, each in own.items() if each.kind is Kind.PROPERTY}
        used = {self.direct(each) for each in self._functions if each.scope not in properties}
        return "host" if used - {None} == {"host"} else "device"

    def direct(self, declaration: Declaration) -> Place | None:
        around = list(self._prober.resolver.enclosing(declaration))
        if place := self._stated.get(declaration.id):
            return place
        if any(each.kind in {Kind.PROPERTY, Kind.ASPECT, Kind.INFO_DESCRIPTOR} for each in around):
            return "host"
        places = {_PLACES.get(name) for name in self._names(declaration)}
        if "host" in places:
            return "host"
        places |= {self._stated.get(each.id) for each in around}
        return "device" if "device" in places else None

    @cached_property
    def _uses(self) -> dict[str, set[Place]]:
        """By the name of a function or of one of the spec's classes: where it is known to be."""
        uses = defaultdict(set)
        own = self._prober.resolver.own
        for function in self._functions:
            if place := self.direct(function):
                classes = (n for n in self._names(function) if n in own and own[n].kind in CLASSES)
                for name in (function.qualified_name, *classes):
                    uses[name].add(place)
        return uses

    def _names(self, declaration: Declaration) -> set[str]:
        """Of the types that it takes, gives or belongs to, its sample's arguments included."""
        if declaration.id not in self._named:
            resolver = self._prober.resolver
            texts = [*(each.type for each in declaration.parameters), declaration.type or ""]
            if resolver.template_parameters(declaration):
                texts += self._samples(declaration)[0].arguments.values()
            paths = name_paths(tokenize(resolver.qualify(", ".join(texts), declaration)))
            self._named[declaration.id] = {declaration.scope, *("::".join(p) for _, p in paths)}
        return self._named[declaration.id]

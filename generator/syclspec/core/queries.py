"""How core SYCL queries information descriptors."""

import re
from typing import NamedTuple

from syclspec.core.catalogue import CORE_CLASSES
from syclspec.model.declarations import Declaration

_INFO_SCOPE = re.compile(r"::info::(?:(device|platform|context|queue|kernel|event)::\w+|(\w+))\Z")
# An object of each class, as an expression in which `{queue}` stands for a queue.
OBJECT_FROM_QUEUE = {
    "sycl::queue": "{queue}",
    "sycl::device": "{queue}.get_device()",
    "sycl::platform": "{queue}.get_device().get_platform()",
    "sycl::context": "{queue}.get_context()",
    "sycl::event": "{queue}.submit([](::sycl::handler& h) {{ h.host_task([] {{}}); }})",
}


class InfoQuery(NamedTuple):
    queried: str  # "sycl::kernel"
    member: str = "get_info"
    parameters: tuple[str, ...] = ()  # their classes: ("sycl::device",)

    def call(self, descriptor: str, *arguments: str) -> str:
        """`get_info<descriptor>(arguments)`"""
        return f"{self.member}<{descriptor}>({', '.join(arguments)})"


# By the namespace within `info`, where that is not named for the class that is queried.
_SPECIAL = {
    "event_profiling": InfoQuery("sycl::event", "get_profiling_info"),
    "kernel_device_specific": InfoQuery("sycl::kernel", parameters=("sycl::device",)),
}


def queried_class(scope: str) -> str | None:
    """`sycl::device` for the descriptors in any `info::device`, or in a namespace within it."""
    match = _INFO_SCOPE.search(scope)
    if not match:
        return None
    name = match[1] or match[2]
    if name in _SPECIAL:
        return _SPECIAL[name].queried
    if name not in CORE_CLASSES and name.endswith("_specific"):
        name = name.partition("_")[0]
    return f"sycl::{name}" if name in CORE_CLASSES else name


def info_query(descriptor: Declaration) -> InfoQuery | None:
    """None if core SYCL does not say how the descriptors of this namespace are queried."""
    group, queried = descriptor.scope.rpartition("::")[2], descriptor.queried_class
    if queried and queried.endswith(f"::{group}"):
        return InfoQuery(queried)
    return _SPECIAL.get(group) if queried else None

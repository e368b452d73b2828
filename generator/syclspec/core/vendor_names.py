"""How core SYCL asks an extension to name what it adds to a core class or enum."""

import re

VENDOR_PREFIX = re.compile(r"(sycl_)?(ext_[a-z0-9]+|khr)_")


def has_vendor_prefix(name: str) -> bool:
    return VENDOR_PREFIX.match(name) is not None

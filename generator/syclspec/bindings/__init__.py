"""What generated Python modules run on.

Users meet `SyclError`, `NotAvailableError` and `configure`. Generated modules use the rest, and
import this package first, which lets dpctl find the OpenCL CPU driver that pip installed.
"""

from syclspec.bindings.builder import configure
from syclspec.bindings.calls import Call, Object
from syclspec.bindings.exceptions import NotAvailableError, SyclError
from syclspec.bindings.library import Library
from syclspec.implementations import devices as _devices

__all__ = ["Call", "Library", "NotAvailableError", "Object", "SyclError", "configure"]

_devices.load_cpu_driver()

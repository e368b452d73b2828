"""What generated Python modules run on.

Users meet `SyclError`, `NotAvailableError` and `configure`. Generated modules use the rest, and
import this package first, which lets dpctl find the OpenCL CPU driver that pip installed.
"""

from syclspec.bindings.building import configure
from syclspec.bindings.calls import Call, Object
from syclspec.bindings.exceptions import NotAvailableError, SyclError
from syclspec.bindings.library import Library
from syclspec.implementations.dpcpp.cpu_driver import enable_cpu_driver

__all__ = ["Call", "Library", "NotAvailableError", "Object", "SyclError", "configure"]

enable_cpu_driver()

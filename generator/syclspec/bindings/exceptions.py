"""What a call can raise, besides `TypeError` and `OverflowError` for its arguments."""


class SyclError(RuntimeError):
    """A `sycl::exception`. `code` names its `sycl::errc`, such as "feature_not_supported"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} (errc::{self.code})"


class NotAvailableError(NotImplementedError):
    """The implementation lacks what the spec declares. `log` is the compiler's, if there is one."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


class MisfitError(TypeError):
    """An argument was refused, though another value of its Python type might not be."""

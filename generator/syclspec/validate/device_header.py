"""Whether the implementation's headers can be read as device code."""

import re
from dataclasses import dataclass
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation
from syclspec.model import Finding, Severity
from syclspec.progress import Progress
from syclspec.toolchain.clang import precompile
from syclspec.validate.compilation import Compilation

# A name that starts with two underscores is one that a device compiler would have known.
_COMPILERS_OWN = re.compile(r"'__|__attribute__|syclspec_shim")


@dataclass(frozen=True, slots=True)
class DeviceCode:
    precompiled: Path | None = None
    notes: tuple[str, ...] = ()
    incomplete: tuple[Finding, ...] = ()


def precompile_device_code(
    implementation: Implementation, standard: str, progress: Progress
) -> DeviceCode:
    if not implementation.device_flags:
        return DeviceCode()
    try:
        header = precompile(implementation, progress, standard, device=True)
        compilation = Compilation(implementation, implementation.includes, device=True)
        if implementation.includes and (errors := compilation.parse("").errors):
            cause = (
                f"A header named with --include does not compile for devices: {errors[0].message}."
            )
            raise SyclspecError(cause, "Mend it.", errors[0].file, errors[0].line)
    except SyclspecError as error:
        return unread_device_code(error)
    return DeviceCode(header)


def unread_device_code(error: SyclspecError) -> DeviceCode:
    message = f"Device code was not checked. {error.cause}"
    if _COMPILERS_OWN.search(error.cause):
        return DeviceCode(notes=(f"{message} It needs the implementation's own compiler.",))
    finding = Finding(
        rule="device-code-not-read",
        severity=Severity.ERROR,
        file=str(error.file or ""),
        line=error.line or 1,
        message=message,
        remedy=error.remedy,
    )
    return DeviceCode(incomplete=(finding,))

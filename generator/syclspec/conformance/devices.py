"""Finding an implementation's devices, and trying one."""

from contextlib import closing

from syclspec.conformance.running.pool import RunnerPool
from syclspec.conformance.verdicts import SyclError, Verdict
from syclspec.implementations.devices import choose_devices
from syclspec.implementations.implementation import Implementation
from syclspec.model import DeviceInfo


def list_devices(implementation: Implementation) -> tuple[DeviceInfo, ...]:
    """There is at least one. If the profile cannot list them, the runner is built to do it."""
    return implementation.list_devices() or RunnerPool(implementation).list_devices()


def find_devices(implementation: Implementation, filter: str | None) -> tuple[DeviceInfo, ...]:
    return choose_devices(list_devices(implementation), filter)


def try_kernel(implementation: Implementation, device: DeviceInfo) -> str | None:
    """Build and run a small kernel, and say what went wrong, if anything did."""
    import numpy as np  # listing devices does not need these

    from syclspec.conformance.building.sources import Code, Prelude
    from syclspec.conformance.device import Device, Executor

    body = "out[i] = 7 * i;"
    code = Code(prelude=Prelude(), signature="int* out", body=body, origin="doctor", dimensions=1)
    out = np.zeros(4, np.int32)
    with closing(Executor(implementation, {})) as executor:
        try:
            Device(executor, device)._launch(code, [out], [4], [2])
        except (SyclError, Verdict) as error:
            return str(error)
    return None if out.tolist() == [0, 7, 14, 21] else f"A trial kernel computed {out} wrongly."

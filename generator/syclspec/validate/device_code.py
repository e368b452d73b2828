"""Whether a declaration is judged as host code or as device code."""

from syclspec.checks import ReasonCode as Code
from syclspec.core import CORE_MEMBERS
from syclspec.cpp import strip_qualifiers
from syclspec.implementations.header_scan import ON_DEVICE
from syclspec.model import Declaration
from syclspec.model.facts import FactKind
from syclspec.validate.clang_messages import is_assertion
from syclspec.validate.extension_trials import ExtensionTrials
from syclspec.validate.sample_doubts import Decisive
from syclspec.validate.trials import State, Trial


def deciding(trials: ExtensionTrials, host: Decisive, device: Decisive | None) -> Decisive:
    """`device` is None where device code shows nothing that host code does not."""
    if device is None or device.trial.state is State.STOPPED:
        return host
    if host.trial.state is State.HELD:
        return device if device.is_failure or host.trial.takes_anything else host
    if device.trial.state <= host.trial.state:
        return host
    return device if not host.is_failure or _is_only_for_devices(trials, host.trial) else host


def _is_only_for_devices(trials: ExtensionTrials, host: Trial) -> bool:
    """Whether the host lacks it on purpose, as against having it wrong."""
    declaration = host.declaration
    if declaration.device_only:
        return True
    if trials.extension.is_core or _is_for_host(trials, declaration):
        return False
    if host.state is State.FLAWED:
        is_withheld = host.codes == {Code.BROKEN_BODY} and is_assertion(host.error)
        return is_withheld or host.codes == {Code.NOT_DELETED}
    return host.state is State.ABSENT or bool(trials.headers.in_branch(host, [ON_DEVICE]))


def _is_for_host(trials: ExtensionTrials, declaration: Declaration) -> bool:
    """The run-time classes, such as `queue`, cannot be used in a kernel."""
    qualify = trials.prober.resolver.qualify
    types = (strip_qualifiers(qualify(each.type, declaration)) for each in declaration.parameters)
    facts = (each for each in trials.extension.facts if each.declaration == declaration.id)
    is_stated = any(each.kind is FactKind.HOST_ONLY for each in facts)
    return is_stated or any(each in CORE_MEMBERS for each in (declaration.scope, *types))

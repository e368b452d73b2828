"""Read SYCL extension specs; lint them, generate from them, and check implementations.

The names exported here, `syclspec.model` and `syclspec.testing` are the public API.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from syclspec.errors import SyclspecError as SyclspecError

if TYPE_CHECKING:
    from syclspec.api.conform import Interrupted as Interrupted
    from syclspec.api.conform import conform_specs as conform_specs
    from syclspec.api.diff import diff_against as diff_against
    from syclspec.api.diff import diff_specs as diff_specs
    from syclspec.api.doctor import diagnose as diagnose
    from syclspec.api.editor import Workspace as Workspace
    from syclspec.api.generate import generate_files as generate_files
    from syclspec.api.lint import explain_rule as explain_rule
    from syclspec.api.lint import lint_specs as lint_specs
    from syclspec.api.loading import load as load
    from syclspec.api.loading import load_specs as load_specs
    from syclspec.api.new import new_spec as new_spec
    from syclspec.api.policy import Policy as Policy
    from syclspec.api.reporting import exit_status as exit_status
    from syclspec.api.reporting import format_report as format_report
    from syclspec.api.reporting import load_results as load_results
    from syclspec.api.reporting import write_html as write_html
    from syclspec.api.validate import validate_specs as validate_specs
    from syclspec.config import Config as Config
    from syclspec.config import Erratum as Erratum
    from syclspec.config import ImplementationConfig as ImplementationConfig
    from syclspec.config import LintConfig as LintConfig
    from syclspec.config_file import load_config as load_config

# Each job is imported on first use, so that `lint` never waits for libclang or pytest.
_HOMES = {
    "Config": "config",
    "Erratum": "config",
    "ImplementationConfig": "config",
    "Interrupted": "api.conform",
    "LintConfig": "config",
    "Policy": "api.policy",
    "SyclspecError": "errors",
    "Workspace": "api.editor",
    "conform_specs": "api.conform",
    "diagnose": "api.doctor",
    "diff_against": "api.diff",
    "diff_specs": "api.diff",
    "exit_status": "api.reporting",
    "explain_rule": "api.lint",
    "format_report": "api.reporting",
    "generate_files": "api.generate",
    "lint_specs": "api.lint",
    "load": "api.loading",
    "load_config": "config_file",
    "load_results": "api.reporting",
    "load_specs": "api.loading",
    "new_spec": "api.new",
    "validate_specs": "api.validate",
    "write_html": "api.reporting",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'syclspec' has no attribute {name!r}")
        return getattr(import_module(f"syclspec.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__

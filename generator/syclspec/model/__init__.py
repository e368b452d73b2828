"""Frozen dataclasses for specs, findings, changes and results. Imports no other stage."""

from syclspec.model.authoring import NewSpec, RuleDescription
from syclspec.model.declarations import (
    Declaration,
    Kind,
    Parameter,
    Qualifier,
    ScopeSource,
    TemplateParameter,
)
from syclspec.model.diagnosis import Diagnosis, Observation
from syclspec.model.extensions import (
    Dependency,
    Example,
    Extension,
    FeatureMacro,
    Model,
    Requirement,
    Status,
)
from syclspec.model.findings import Change, DiffReport, Edit, Finding, LintReport, Severity
from syclspec.model.generation import FileState, GeneratedFile, GenerateReport, OutdatedTest, Target
from syclspec.model.pages import Page
from syclspec.model.results import (
    CheckedExtension,
    DeviceInfo,
    Excerpt,
    ImplementationInfo,
    Outcome,
    Result,
    Run,
    Timing,
)

__all__ = [
    "Change",
    "CheckedExtension",
    "Declaration",
    "Dependency",
    "DeviceInfo",
    "Diagnosis",
    "DiffReport",
    "Edit",
    "Example",
    "Excerpt",
    "Extension",
    "FeatureMacro",
    "FileState",
    "Finding",
    "GenerateReport",
    "GeneratedFile",
    "ImplementationInfo",
    "Kind",
    "LintReport",
    "Model",
    "NewSpec",
    "Observation",
    "Outcome",
    "OutdatedTest",
    "Page",
    "Parameter",
    "Qualifier",
    "Requirement",
    "Result",
    "RuleDescription",
    "Run",
    "ScopeSource",
    "Severity",
    "Status",
    "Target",
    "TemplateParameter",
    "Timing",
]

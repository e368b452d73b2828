"""The JSON Schema of each document, as files in this package, made from the model's classes."""

from typing import Any

import msgspec

from syclspec import model
from syclspec.baseline import Baseline

DOCUMENTS: dict[str, type] = {
    "baseline": Baseline,
    "diff": model.DiffReport,
    "doctor": model.Diagnosis,
    "explain": model.RuleDescription,
    "generate": model.GenerateReport,
    "lint": model.LintReport,
    "model": model.Model,
    "new": model.NewSpec,
    "report": model.Page,
    "results": model.Run,
}


def derive(name: str) -> dict[str, Any]:
    (_,), parts = msgspec.json.schema_components([DOCUMENTS[name]], ref_template="#/$defs/{name}")
    root = parts.pop(DOCUMENTS[name].__name__)
    root["required"] = ["schema_version", *root["required"]]
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **root, "$defs": parts}

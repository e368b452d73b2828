"""Linking and running the checks that follow from a spec, with no test written."""

from syclspec.conformance.derived.links import link_results
from syclspec.conformance.derived.results import DerivedCheck, derived_checks

__all__ = ["DerivedCheck", "derived_checks", "link_results"]

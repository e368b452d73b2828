"""Clauses, descriptions and comments to typed facts."""

from syclspec.extract.facts.reader import read_facts

__all__ = ["read_facts"]

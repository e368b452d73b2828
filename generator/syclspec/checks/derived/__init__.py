"""Checks that follow from the facts of a spec, with no test written."""

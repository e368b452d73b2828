"""Stub."""


def conform(): ...

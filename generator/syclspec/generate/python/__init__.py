"""Python modules, with their stubs, that call an extension's host API on dpctl objects."""

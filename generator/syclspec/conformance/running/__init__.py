"""The processes that run snippets on devices."""

"""Declarations and conditions back to valid C++, for headers, checks and `lint --compile`."""

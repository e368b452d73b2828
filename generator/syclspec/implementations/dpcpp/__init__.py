"""The profile of DPC++."""

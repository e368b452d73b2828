"""The pytest plugin, and what tests are written with."""

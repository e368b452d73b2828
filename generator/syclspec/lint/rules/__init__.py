"""The rules, by topic. `syclspec.lint.catalog` collects them."""

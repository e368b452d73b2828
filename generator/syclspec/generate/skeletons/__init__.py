"""pytest modules: a test for each requirement, and what the model alone can check."""

"""Findings, changes and results as text, SARIF, JUnit and HTML."""

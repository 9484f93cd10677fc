"""Helpers of the system tests. Fixtures are in ../conftest.py."""

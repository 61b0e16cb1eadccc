"""Builders of test files and sites. Every fixture in the suite is invented and made at run time."""

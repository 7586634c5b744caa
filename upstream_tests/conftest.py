"""Applies to our regression tests and to upstream's suites alike."""

from upstream_tests.harness import bridges

bridges.install()

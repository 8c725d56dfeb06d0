"""Finds rows that depend on each other, so that they are resampled together."""

"""Rendering Crossplane Compositions."""

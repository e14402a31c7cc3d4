"""Repair a notebook, run it, and judge its answers."""

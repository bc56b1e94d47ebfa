"""Readers of the catalogues that other tools keep."""

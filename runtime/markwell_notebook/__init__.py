"""Runs Jupyter notebooks without a kernel."""

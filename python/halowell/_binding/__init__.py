"""Reaching the C library: calls, arrays, notes and jobs."""

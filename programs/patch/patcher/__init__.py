"""Finds the places of a change in CUDA source, and writes it as a diff.

All text is held as Latin-1, so that a character is a byte, whatever a file's encoding.
"""

"""Runs on the board: Python 3.6 and its standard library only, with relative imports.

It reads files, stores files by hash and runs jobs. What any of that means is decided on the desktop.
"""

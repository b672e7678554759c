"""Imitations that are copied onto a simulated board. Python 3.6 and its standard library only."""

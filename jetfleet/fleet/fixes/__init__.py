"""Applies the fixes for failed builds and for the findings of `doctor`."""

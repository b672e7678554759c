"""Applies fixes, for failed builds and for the findings of Doctor."""

"""Promoting and reverting versions, which several pages offer."""

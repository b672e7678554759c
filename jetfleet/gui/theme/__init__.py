"""The window's colours, spacing, type and icons. Each is defined here once, for both themes."""

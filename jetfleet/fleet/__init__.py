"""The use cases. The commands and the window call these, and show the events that they publish."""

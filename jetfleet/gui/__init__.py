"""The window. Its thread never waits on the network or the database: all of that goes through the bridge."""

import os

# pyqtgraph would pick PyQt if both were installed.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"

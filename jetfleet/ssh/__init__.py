"""Logging in to boards, and talking to the agent there."""

import logging

# paramiko logs a traceback for each failure that it also raises, and jetfleet reports those itself.
logging.getLogger("paramiko").addHandler(logging.NullHandler())

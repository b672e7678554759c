"""Rewords a message for the window, which names no command-line flags and no commands.

It keeps all the advice, as a dialog needs. `plain_text.py` shortens a message.
"""

import re

_REWORDINGS = (
    # A message that both front ends show names an option in words, with its flag in brackets.
    (r" \(--[a-z][^()]*\)", ""),
    (r"run `jetfleet model promote [^`]*`(?: and sync)?", "use Promote on the Models page"),
    (r"assign the model again\.", "use Assign."),
    (r"Add it without --only,", "Add it as an ordinary version,"),
    (r"\bgive that with --plugin\b", "choose that as a plugin"),
    (r"\bor a sync does not\b", "or a rebuild does not"),
    (r"Replace it with --take-over,", "Tick Take over in the Rebuild dialog to replace it,"),
    (r"use --take-over \(in the window, ([^)]*)\)", r"\1"),
    (r"give this file with --weights", "choose this file as its weights"),
    (r", which `jetfleet [^`]*` lists", ""),
    (r"with `jetfleet [^`]*`, or with (\w+) in the window", r"with \1"),
    (r"To allow this, confirm when `build`.*?`\.", "Rebuild asks whether you allow this."),
    (r"\b([Tt])he next sync\b", r"\1he next rebuild"),
    # A sentence that is left with a command has no meaning in the window.
    (r"(?<=\.) [A-Z][^.`]*`jetfleet [^`]*`[^.`]*\.", ""),
    (r"`([^`\n]*)`", r"\1"),
)
# A precision that is a word of its own, and not a part of a file name, a format or a quoted value.
_PRECISION = re.compile(r"(?<![^\s(])(fp32|fp16|int8)(?=[.,;)]?(\s|$))")


def for_window(text: str) -> str:
    for pattern, replacement in _REWORDINGS:
        text = re.sub(pattern, replacement, text)
    return _PRECISION.sub(lambda found: found[1].upper(), text)

"""Shortens a message that was written for a terminal to the plain sentences that the window shows first."""

import re
from collections.abc import Sequence

# A full stop inside quotation marks or a command does not end the sentence.
_SENTENCE = re.compile(r"(?:“[^”]*”|`[^`]*`|.)+?(?:[.?!](?=\s+[^\s\d]|\s*$)|$)", re.DOTALL)
_QUOTATION = re.compile(r"“([^”]*)”")
_FLAG = r"(?<![\w-])--[A-Za-z]"
_ASIDE_WITH_FLAG = re.compile(rf" \([^()]*{_FLAG}[^()]*\)")
_FOR_A_TERMINAL = re.compile(rf"`|https?://|\b(?:with|use|run|give|Use|Give) {_FLAG}")
_COMMAND = re.compile(rf"`jetfleet |{_FLAG}")
_BUILD_ID = re.compile(r"\b([Bb])uild [0-9a-f]{8}\b")
_HASH = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=\d*[a-f])[0-9a-f]{12,}\b")
_PATH = re.compile(r"(?<![\w:/])~?(?:/[^\s/“”]+){2,}/?")
# The time, the level and the source with which a tool begins each line.
_LOG_TAGS = re.compile(r"^(?:\[[^\]]*\]\s*)+(?:ERROR: )?")
_LONGEST_PATH, _LONGEST_QUOTATION, _LONGEST_SENTENCE = 32, 110, 240
_FIGURE = re.compile(r"\d (?:[MG]B|°C)")


def plain_sentences(text: str | None) -> list[str]:
    """Returns the sentences that tell nobody to type something, without hashes and long paths."""
    found = (each.strip() for each in _SENTENCE.findall(text or ""))
    shortened = (_ASIDE_WITH_FLAG.sub("", _QUOTATION.sub(_short_quotation, each)) for each in found)
    return [_plain(each) for each in shortened if each and not _FOR_A_TERMINAL.search(each)]


def gist(sentences: Sequence[str]) -> str:
    """Joins the first sentence to the last one that has a figure, or else to the second."""
    with_figures = [each for each in sentences[1:] if _FIGURE.search(each)]
    return " ".join([*sentences[:1], *(with_figures[-1:] or sentences[1:2])])


def plain_detail(text: str | None) -> str:
    """Returns the one or two sentences of a message that matter most."""
    return gist(plain_sentences(text))


def without_commands(text: str) -> str:
    """Leaves out the sentences that name a jetfleet command or a flag. The window has a button instead."""
    kept = (each for each in _SENTENCE.findall(text) if not _COMMAND.search(each))
    return without_backticks("".join(kept).strip() or text)


def without_backticks(text: str) -> str:
    """Puts each command in quotation marks, for a text that the user has asked to see in full."""
    return re.sub(r"`([^`]*)`", r"“\1”", text)


def _plain(sentence: str) -> str:
    sentence = _BUILD_ID.sub(lambda found: "The build" if found[1] == "B" else "the build", sentence)
    sentence = _HASH.sub("…", _PATH.sub(_short_path, sentence))
    return _cut(" ".join(sentence.split()), _LONGEST_SENTENCE)


def _short_quotation(found: re.Match[str]) -> str:
    text = _PATH.sub(_short_path, _LOG_TAGS.sub("", found[1])).replace("`", "'")
    return f"“{_cut(text, _LONGEST_QUOTATION)}”"


def _short_path(found: re.Match[str]) -> str:
    return found[0] if len(found[0]) <= _LONGEST_PATH else f"…/{found[0].rstrip('/').rpartition('/')[2]}"


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"

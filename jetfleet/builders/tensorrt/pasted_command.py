"""Finds trtexec's arguments in a text that was copied from a shell, a script, a web page or a log."""

import re
from typing import NamedTuple

from jetfleet.errors import InputError
from jetfleet.text import printable

_PLAIN_QUOTES = str.maketrans("‘’“”„", '\'\'"""', "\ufeff\u200b")
# Word processors and blogs turn two hyphens into one dash.
_TYPOGRAPHIC_DASH = re.compile(r"(?<!\S)-?[\u2010-\u2015\u2212]+-?(?=[A-Za-z])")
_LOG_LINE = re.compile(r"&&&& \w+ TensorRT\.\w+[^#\n]*# (.*)")
_PROMPT = re.compile(r"\A(?:[$#>%]\s+|!)")
# A flag continues the command, even if the backslash or the line break before it was lost in copying.
_BREAK_BEFORE_FLAG = re.compile(r"(?:[\\^`]\s|\n)\s*(?:>\s+)?(?=--)")
_QUOTED = r"""'(?P<single>[^']*)'|"(?P<double>(?:\\.|[^"\\])*)\""""
# Any other backslash stays, because it is probably part of a Windows path.
_ESCAPED = r"""\\(?P<escaped>[ '"()&;])"""
_TOKEN = re.compile(
    r"#.*|\d?[<>]+&?[ \t]*[^\s|&;]*|(?P<end>[|&;\n])"
    rf"""|(?P<word>(?:{_QUOTED}|{_ESCAPED}|\$\([^)]*\)|[^\s'"|&;<>])+)|(?P<open_quote>['"])"""
)
_PROGRAM = re.compile(r"([^=]*[/\\])?(\$\{?)?(trtexec|giexec)(\.exe|_bin|_path)?\}?", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*")


class PastedCommand(NamedTuple):
    arguments: list[str]
    # The NAME=value words before the program.
    variables: list[str]


def split_command(text: str) -> PastedCommand:
    """Returns the one trtexec command in the text, without quotes. Raises InputError if there is none."""
    text = _plain(text)
    # A shell would read it as two redirections, which would cut the value short.
    if placeholder := re.search(r"(?<=\S)<[\w -]+>", text):
        raise InputError(
            f"The trtexec command has the placeholder {placeholder[0]}. Replace it with a value."
        )
    commands = _commands(text)
    found = [
        PastedCommand(words[place + 1 :], [*filter(_ASSIGNMENT.fullmatch, words[:place])])
        for words in commands
        for place, word in enumerate(words[:-1])
        if _PROGRAM.fullmatch(word) and words[place + 1].startswith(("-", "$"))
    ]
    if len(found) > 1:
        raise InputError(f"The text has {len(found)} trtexec commands. Give only the one that builds.")
    if found:
        return found[0]
    if commands and commands[0][0].startswith("-"):
        return PastedCommand(commands[0], [])
    problem = (
        f"{' '.join(commands[0][:3])!r} is not a trtexec command with flags"
        if commands
        else "The trtexec command is empty"
    )
    raise InputError(f"{problem}. Give one such as: trtexec --onnx=model.onnx --fp16")


def _plain(text: str) -> str:
    text = "\n".join(map(printable, text.translate(_PLAIN_QUOTES).splitlines()))
    if logged := _LOG_LINE.search(text):
        return logged[1]
    text = _TYPOGRAPHIC_DASH.sub("--", _PROMPT.sub("", text.strip().strip("`")))
    return re.sub(r"\\[ \t]*(\n|\Z)", "", _BREAK_BEFORE_FLAG.sub(" ", _without_comments(text)))


def _without_comments(text: str) -> str:
    # The flags on the next line would otherwise be joined to the comment.
    return re.sub(r"(?m)^[ \t]*#.*\n?|[ \t]#[^\n]*(?=\n\s*--)", "", text)


def _commands(text: str) -> list[list[str]]:
    """Returns the words of each command, without comments and redirections."""
    commands: list[list[str]] = [[]]
    for token in _TOKEN.finditer(text):
        if token["open_quote"]:
            raise InputError(f"The trtexec command has a {token[0]} that is never closed. Add or remove one.")
        if token["end"]:
            commands.append([])
        elif token["word"]:
            commands[-1].append(re.sub(f"{_QUOTED}|{_ESCAPED}", _unquoted, token["word"]))
    return [words for words in commands if words]


def _unquoted(found: re.Match[str]) -> str:
    return found["single"] or found["escaped"] or (found["double"] or "").replace('\\"', '"')

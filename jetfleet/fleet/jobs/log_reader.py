"""Reads the desktop's copy of a job's log and telemetry, for both running and finished jobs."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from jetfleet.app_log import ignoring
from jetfleet.boards.telemetry.tegrastats import Sample, parse_samples
from jetfleet.diagnosis.logs.index import Indexer, Piece
from jetfleet.diagnosis.logs.levels import RECORD_HEAD, Level, LogLine, level_of
from jetfleet.diagnosis.rules import load_rules
from jetfleet.fleet.jobs.output_limit import LOG_LIMITS, TELEMETRY_LIMITS
from jetfleet.fleet.jobs.steps import is_death_note
from jetfleet.store.files.job_logs import JobLogs
from jetfleet.text import printable

TimedSample = tuple[float, Sample]

# A power cut can leave invalid lines. Such a line is kept as text, with the previous line's time.
_RECORD = re.compile(rf"^(?:{RECORD_HEAD}(?:\2 )?)?(.*)$", re.MULTILINE)
_CHUNK_BYTES = 1 << 20
# These are twice the output limits. The last reply for a job that exceeded them can add millions of lines.
_MOST_LINES, _MOST_SAMPLES = 2 * LOG_LIMITS[1], 2 * TELEMETRY_LIMITS[1]
_OWN_LEVELS = {"$": Level.COMMAND, "#": Level.NOTE}


class RecordReader:
    """Reads a file that is still growing. Each call returns the lines that were added since the last call."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0
        self._seconds = 0.0

    def chunks(self) -> Iterator[bytes]:
        """Yields the new complete lines in large chunks, each without its final newline."""
        if not self._path.exists():
            return
        with ignoring(FileNotFoundError, doing="reading a job's log"), self._path.open("rb") as file:
            file.seek(self._offset)
            while (end := (data := file.read(_CHUNK_BYTES) + file.readline()).rfind(b"\n")) >= 0:
                self._offset = file.seek(self._offset + end + 1)
                yield data[:end]

    def read(self) -> Iterator[tuple[float, str, str]]:
        """Yields the time, kind and text of each new complete line."""
        for chunk in self.chunks():
            for seconds, kind, text in _RECORD.findall(printable(chunk.decode(errors="replace"))):
                self._seconds = float(seconds or self._seconds)
                yield self._seconds, kind, text


class JobLogReader:
    def __init__(self, logs: JobLogs, marks_deaths: bool = False) -> None:
        """With `marks_deaths`, the note that a signal ended a tool is an error. Such a tool prints none."""
        self._marks_deaths = marks_deaths
        self.rules = load_rules()
        self.indexer = Indexer(self._line_of, self.rules)
        self._log = RecordReader(logs.log)
        self._telemetry = RecordReader(logs.telemetry)

    def new_lines(self) -> list[LogLine]:
        return [
            self._with_level(seconds, kind, text)
            for seconds, kind, text in islice(self._log.read(), _MOST_LINES)
        ]

    def new_pieces(self) -> Iterator[Piece]:
        """Indexes the new lines without decoding them.

        A viewer that shows only some lines uses this instead of `new_lines`.
        """
        return map(self.indexer.piece, self.new_blocks())

    def new_blocks(self) -> Iterator[bytes]:
        """Yields the new lines as they are stored, in large blocks."""
        return self._log.chunks()

    def _line_of(self, raw: bytes) -> LogLine:
        seconds, kind, text = _RECORD.findall(printable(raw.decode(errors="replace")))[0]
        return self._with_level(float(seconds or 0), kind, text)

    def _with_level(self, seconds: float, kind: str, text: str) -> LogLine:
        if self._marks_deaths and kind == "#" and is_death_note(text):
            return LogLine(seconds, Level.ERROR, text, f"{text} The tool was killed.")
        return LogLine(seconds, _OWN_LEVELS.get(kind) or level_of(text, self.rules), text)

    def new_samples(self) -> list[TimedSample]:
        samples = ((at, sample) for at, _, text in self._telemetry.read() for sample in parse_samples(text))
        return list(islice(samples, _MOST_SAMPLES))

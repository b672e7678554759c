"""The result of a diagnosis, and its input: the lines of a log and the context of the failure."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace

from jetfleet.diagnosis.context import FailureContext
from jetfleet.diagnosis.details import failed_layer, failed_step, memory_text, tensorrt_version
from jetfleet.diagnosis.evidence import Evidence, LogSection
from jetfleet.diagnosis.logs.levels import Level
from jetfleet.diagnosis.recurrence import Recurrence

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_UNEXPLAINED_CAUSES = ("unknown", "inference-error")


@dataclass(frozen=True)
class Diagnosis:
    cause: str
    explanation: str
    fix: str | None = None
    # The number of the line that shows the cause, counted from 1, and the text of that line.
    line: int | None = None
    evidence: str | None = None
    remedies: list[str] = field(default_factory=list)
    recurs: Recurrence = Recurrence.MAYBE
    # True if the last attempt in the log succeeded with no error. A log that was cut off has the cause "none"
    # too, but is not a clean pass.
    is_clean_pass: bool = False
    # What the log and the readings tell about the moment of the failure. `step` is an id, such as "build".
    step: str | None = None
    layer: str | None = None
    memory: str | None = None

    def adding(self, remark: str) -> "Diagnosis":
        """Returns a copy with `remark` appended to the explanation."""
        return replace(self, explanation=f"{self.explanation} {remark}")


@dataclass(frozen=True)
class Case:
    """The lines and the context of one failure. Its methods create diagnoses from the rules."""

    passage: LogSection
    context: FailureContext

    @property
    def tensorrt(self) -> str | None:
        """TensorRT's version. The log's comes before the board's, because the log may be a container's."""
        return tensorrt_version(self.passage) or self.context.facts.get("tensorrt")

    def from_cause(self, cause_id: str, line: int | None, evidence: Evidence | None = None) -> Diagnosis:
        """Returns a diagnosis with the cause's texts. The sign in `evidence` may override these texts."""
        cause = self.passage.rules.causes[cause_id]
        sign, values = evidence.sign if evidence else None, self.context.facts
        if self.context.model_format is None and self.passage.matching(self.passage.rules.marks.tao):
            values["if_tao"] = ""
        if version := self.tensorrt:
            values["tensorrt"] = version
            if sign and sign.bug and not sign.bug.affects(version):
                sign = None
        values |= evidence.captures if evidence else {}
        found = Diagnosis(
            cause.id,
            _fill_placeholders([*(sign.explanation if sign else ()), *cause.explanation], values),
            _fill_placeholders([*(sign.fix if sign else ()), *cause.fix], values),
            line,
            None if line is None else self.passage.lines[line].as_saved.strip(),
            cause.remedies if sign is None or sign.remedies is None else sign.remedies,
            cause.recurs,
        )
        return found if line is None else self._with_details(found, line, is_explained=evidence is not None)

    def _with_details(self, found: Diagnosis, line: int, is_explained: bool) -> Diagnosis:
        """Adds the step, the layer and the memory. If the cause is not known, the texts give them too."""
        step = failed_step(self.passage, line)
        layer = failed_layer(self.passage, line, step)
        memory = self.context.peak_text if self.context.peak else memory_text(self.passage, line)
        found = replace(found, step=step.id if step else None, layer=layer, memory=memory)
        if is_explained or found.cause not in _UNEXPLAINED_CAUSES:
            return found
        if step:
            of_step = _fill_placeholders(step.fix, self.context.facts)
            has_trtexec = self.context.facts.keys().isdisjoint(["if_tao", "if_neo"])
            advice = filter(
                None, [of_step, step.to_find_layer if has_trtexec and not layer else None, found.fix]
            )
            found = replace(found, fix=" ".join(advice)).adding(f"It failed while {step.doing}.")
        if layer:
            found = found.adding(f"It stopped at the layer {layer}.")
        # The check `memory_may_matter` mentions RAM that was full.
        return found.adding(f"{memory}.") if memory and not self.context.is_ram_full else found

    def from_evidence(self, evidence: Evidence) -> Diagnosis:
        return self.from_cause(evidence.sign.cause, evidence.number, evidence)

    def from_line(self, cause_id: str, line: int) -> Diagnosis:
        """Returns a diagnosis for this line, with the texts of the sign that matches it, if there is one."""
        own = (
            each
            for each in self.passage.find_evidence()
            if (each.sign.cause, each.number) == (cause_id, line)
        )
        return self.from_cause(cause_id, line, next(own, None))

    def despite_passing(self, ignored_lines: Container[int] = ()) -> Diagnosis | None:
        """Looks for a warning or an error that fails a run even though the tool reported success."""
        for cause in self.passage.rules.causes.values():
            for number in self.passage.matching(cause.despite_passing):
                level = self.passage.lines[number].level
                if level in (Level.ERROR, Level.WARNING) and number not in ignored_lines:
                    return self.from_line(cause.id, number)
        return None


def _fill_placeholders(texts: Sequence[str], values: Mapping[str, str]) -> str:
    """Fills in the first text whose placeholders all have values, or else the last text."""
    text = next((each for each in texts if values.keys() >= set(_PLACEHOLDER.findall(each))), texts[-1])
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)

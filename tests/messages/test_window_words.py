"""The messages that the commands print lose their flags and commands in the window."""

import pytest

from jetfleet.errors import conflict_error
from jetfleet.messages.window_words import for_window
from jetfleet.planning.application import down_fix
from jetfleet.planning.installed import newer_engine_text
from jetfleet.planning.key_exposure import KeyExposure
from jetfleet.planning.setup import AWAITS_APPROVAL
from tests.support.records import board_with


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("To add it, choose it on its own (--gie).", "To add it, choose it on its own."),
        (str(conflict_error("n0", "/a.engine", "me")), "to replace it, or choose another engine path."),
        (newer_engine_text("n0", "/a.engine", "me"), "instead, tick Take over in the Rebuild dialog."),
        (down_fix("n0"), "Fix the application or its commands. Then start it again with Restart."),
        (f"The set-up {AWAITS_APPROVAL}", "and waits for your approval."),
        (KeyExposure("m", board_with("8.2"), ("eve",)).refusal, "Rebuild asks whether you allow this."),
    ],
)
def test_no_flag_or_backtick_is_left(text, ending):
    reworded = for_window(text)
    assert reworded.endswith(ending) and "--" not in reworded and "`" not in reworded


def test_a_precision_is_in_capitals_unless_it_is_part_of_a_name_or_a_format():
    text = "Choose fp16 or int8, for net_fp16.engine, int8.cache, 'fp16' and fp16:chw."
    assert for_window(text) == text.replace("fp16 or int8", "FP16 or INT8")

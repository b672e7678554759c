"""Makes up what a board answers when it is asked for its earlier engines."""

from types import SimpleNamespace

from jetfleet.api.records.lists import KeptEngines


def kept_engines(board, choices, position=2, installed=None, is_held_back=False):
    default = next((each for each in choices if not each.is_rejected), None)
    way = SimpleNamespace(
        board=board,
        choices=choices,
        default=default,
        position=position,
        installed=installed,
        is_held_back=is_held_back,
    )
    return KeptEngines([way], [])

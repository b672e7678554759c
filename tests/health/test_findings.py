"""Doctor's results, grouped by finding."""

from dataclasses import replace

from jetfleet.api.records.diagnostics import DoctorResult
from jetfleet.cli.commands.doctor_and_check import show_doctor_results
from jetfleet.fleet.boards.doctor import Result
from jetfleet.fleet.boards.doctor_findings import findings_of
from jetfleet.health.outcome import finding
from tests.support.doctor_results import results_of_lab
from tests.support.records import board_with

BOARDS = [replace(board_with("8.2.1"), id=str(number), name=f"nano-{number}") for number in range(1, 31)]


def test_a_finding_is_given_once_with_its_boards_and_one_command():
    swap, disk, power, unchecked, *passed = findings_of(results_of_lab(BOARDS))
    assert [each.remedy for each in (swap, disk, power, unchecked)] == ["swap", None, "set-up", None]
    assert len(swap.details) == 1 and swap.boards == [board.name for board in BOARDS]
    assert f"`jetfleet setup set {' '.join(swap.boards)} --swap 4096`" in swap.fix
    assert disk.details == [("Only 100.0 MB are free.", ["nano-2"]), ("Only 200.0 MB are free.", ["nano-3"])]
    assert [each.title for each in passed] == ["Disk space", "Power mode", "Clock"]


def test_a_boards_name_is_replaced_only_where_it_names_the_board():
    results = [
        Result(name, "engines", finding(f"{name} has a bad disk.", f"Run `jetfleet sync {quoted}`."))
        for name, quoted in (("sync", "sync"), ("my nano", "'my nano'"))
    ]
    [found] = findings_of(results)
    assert found.details == [("The board has a bad disk.", ["sync", "my nano"])]
    assert found.fix == "Run `jetfleet sync sync 'my nano'`."


def test_the_command_repeats_no_sentence(capsys):
    show_doctor_results([*map(DoctorResult.of, results_of_lab(BOARDS))])
    printed = capsys.readouterr().out
    assert printed.startswith("30 boards: 3 findings\n  FIX swap, on all boards:\n")
    assert printed.count("Many builds need more") == printed.count("no GPU device nodes") == 1
    assert "Boards: nano-1, nano-2, nano-3, nano-4, nano-5, nano-6\n" in printed

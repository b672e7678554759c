"""Whatever a board sends, the window keeps its size and shows it as text."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from jetfleet.boards.telemetry.channels import SENSORS
from jetfleet.fleet.boards.inventory import scan_boards
from tests.support.stand_in import misbehave
from tests.support.user import cells

MARKUP = "<h1>big</h1>"
ODD_FACTS = f"""
value['hostname'] = '{MARKUP}\\x1b[2J' + 'w' * 10 ** 6
"""
ODD_READINGS = """
sensors = ' '.join('s' * 30 + '%d@999C' % each for each in range(90))
value['lines'] = ['RAM 999999999/0MB GR3D_FREQ 999% ' + sensors + ' VDD_IN 999999999/1 ', 'RAM 0/0MB ']
"""


def test_odd_text_extreme_readings_and_invalid_replies(user, window, bench, make_host):
    odd, bad = hosts = [make_host(), make_host()]
    misbehave(odd, facts=ODD_FACTS, monitor=ODD_READINGS)
    misbehave(bad)
    window.resize(1366, 700)
    window.bridge.notice.connect((notices := []).append)
    boards = bench.fleet(hosts, "net")
    bench.build(bench.store.models.named("net"), boards[0])
    misbehave(bad, facts="value['engines'] = 7")
    scan_boards(bench.lab, boards)
    user.wait(lambda: [row[1] for row in cells(window.boards.table)] == ["Online", "Offline"])
    [label] = [each for each in window.findChildren(QLabel) if MARKUP in each.text()]
    assert label.textFormat() == Qt.TextFormat.PlainText and "\x1b" not in label.text()
    user.look("odd-facts")
    user.click_row(window.boards.table, 1)
    assert "n1 sent an invalid reply" in window.boards.details.problem.message.detail
    for page in ("Overview", "Engines", "Builds", "Results", "Monitor"):
        user.go_to(page)
        user.look(f"odd-{page}")
    window.bridge.readings_wanted.emit(boards[:1])
    charts = window.monitor.history.charts
    user.wait(lambda: len(charts.by_title[SENSORS].curves) > 50)
    user.look("odd-readings")
    assert charts.top.width() > 400 and (window.width(), window.height()) == (1366, 700)
    assert not [each for each in notices if "Internal error" in each]

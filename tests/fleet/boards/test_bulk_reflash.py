"""Several reflashed boards at once, and what a review promises about them."""

from dataclasses import replace

import pytest

from jetfleet import Login
from jetfleet.fleet.boards.reflash_forecast import Forecast, forecasts
from jetfleet.planning.setup import Setup
from jetfleet.ssh import secret_store
from tests.support.large_lab import made_up_lab
from tests.support.sshd import PASSWORD

BY_PASSWORD = {"key_file": None, "secrets": {"password": PASSWORD}}


def trust_all(bench, **arguments):
    reviews = bench.api.review_host_keys()
    return bench.api.trust_boards(reviews, fingerprints=[each.fingerprint for each in reviews], **arguments)


def test_reflashed_boards_that_swapped_addresses_are_told_apart_by_their_serials(bench, make_host):
    hosts = [make_host(), make_host()]
    bench.fleet(hosts, **BY_PASSWORD)
    for host in hosts:
        host.reflash()
    hosts[0].swap_addresses(hosts[1])
    found = [(each.error, each.port, each.serial) for each in trust_all(bench)]
    assert found == [(None, host.port, host.serial) for host in hosts]
    assert [each.state for each in bench.api.scan()] == ["online", "online"]


def test_a_board_that_is_off_does_not_stop_the_others(bench, make_host):
    hosts = [make_host(), make_host()]
    bench.fleet(hosts)
    hosts[0].power_off(), hosts[1].reflash()
    off, on = bench.api.trust_boards(
        ["n0", "n1"], fingerprints=hosts[1].fingerprint_line, login=Login(password=PASSWORD)
    )
    assert "cannot be reached" in off.error and (on.state, on.error) == ("online", None)


def test_a_review_opens_no_keyring_and_a_locked_one_asks_for_the_password(bench, host, monkeypatch):
    [board] = bench.fleet([host], **BY_PASSWORD)
    login = bench.store.logins.of(board.id)
    bench.store.logins.save(board.id, replace(login, secrets={"password": True}), {})
    host.reflash()
    asked = []
    monkeypatch.setattr(secret_store._Keyring, "is_locked", True)
    monkeypatch.setattr(secret_store.SecretStore, "get", lambda _, name: asked.append(name))
    assert bench.api.review_host_key(board).internal.sends_password and not asked
    [tried] = trust_all(bench)
    assert tried.needs_password and "keyring, which is locked" in tried.error and tried.state == "key-changed"


def test_twins_that_are_reflashed_together_build_an_engine_once():
    lab = made_up_lab(8, 2, 0)
    twins = [board for board in lab.boards if board.host.module == lab.boards[0].host.module]
    boards = [replace(each, state="key-changed") for each in twins]
    lab = replace(lab, boards=boards, setups={boards[0].id: Setup(swap_mb=64)})
    total = sum(forecasts(lab, {each.id for each in boards}).values(), Forecast())
    assert (total.from_cache, total.built, total.from_twins) == (0, 2, 2 * (len(twins) - 1)) and len(
        twins
    ) > 1
    assert total.has_setup and total.power_modes == {twins[0].hardware.power_mode}


@pytest.mark.parametrize(
    ("forecast", "text"),
    [
        (Forecast(), ""),
        (Forecast(1, 0, 2), "With the same JetPack, 1 engine comes from the cache and 2 are built."),
        (Forecast(blocked=2), "With the same JetPack, 2 engines stay blocked."),
        (
            Forecast(power_modes=frozenset("AB"), has_setup=True),
            "jetfleet restores the power modes and the set-up.",
        ),
    ],
)
def test_a_forecast_in_words(forecast, text):
    assert forecast.text == text

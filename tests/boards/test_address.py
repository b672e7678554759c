import pytest

from jetfleet.boards.address import Address
from jetfleet.errors import InputError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" nvidia@nano.local ", ("nvidia", "nano.local", 22)),
        ("ada@lab.example@192.0.2.1:2222", ("ada@lab.example", "192.0.2.1", 2222)),
        ("a@[::1]:2222", ("a", "::1", 2222)),
        ("a@fe80::1%eth0", ("a", "fe80::1%eth0", 22)),
    ],
)
def test_addresses_survive_being_stored(text, expected):
    assert Address.parse(text) == Address(*expected) == Address.parse(str(Address(*expected)))


@pytest.mark.parametrize(
    "text", ["nano", "a@", "@b", "a@b:0", "a@b:70000", "a@b:ssh", "a@b c", "a@b..c", "a@$(x)"]
)
def test_what_is_no_address(text):
    with pytest.raises(InputError, match="USER@HOST"):
        Address.parse(text)


@pytest.mark.parametrize("text", ["a:hunter2@host", "a:hunter2 x@host:0"])
def test_a_password_in_an_address_is_neither_kept_nor_echoed(text):
    with pytest.raises(InputError) as refusal:
        Address.parse(text)
    assert "hunter2" not in str(refusal.value)

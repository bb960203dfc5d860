import pytest

from bandkin.names.credits import divide
from bandkin.names.habits import whole_names

SOLO_ACTS = {f"Act {number}": 1 for number in range(300)}
JOINED_BY_AND = {f"Act {number} & Act {number + 1}": 1 for number in range(9)}
JOINED_BY_COMMAS = {f"Act {number}, Act {number + 1}": 1 for number in range(9)}


def kept_whole(songs, *, known=(), vouched=()):
    names = {*known, *vouched, *(name for name in songs if name.replace(" ", "").isalnum())}
    divisions = {credit: divide(credit, names.__contains__) for credit in songs}
    return whole_names(songs, divisions, set(vouched).__contains__)


@pytest.mark.parametrize(
    ("credit", "songs", "others"),
    [
        ("Sam & Dave", 1, {"Sam": 1, "Dave": 5}),
        ("Wisin & Yandel", 30, {"Wisin": 8, "Yandel": 8}),
        ("Heavy D & The Boyz", 10, {"Heavy D": 1, "The Boyz": 1}),
        ("Daniel, Me Estás Matando", 1, {"Daniel": 9}),
        ("Yusuf / Cat Stevens", 1, {}),
        ("nothing,nowhere.", 3, {}),
    ],
)
def test_a_separator_that_a_table_does_not_use_is_part_of_the_name(credit, songs, others):
    assert kept_whole(SOLO_ACTS | others | {credit: songs}) == {credit}
    assert kept_whole(others | {credit: songs}) == set()


@pytest.mark.parametrize(
    ("credit", "others"),
    [
        ("Tiësto & Showtek", {"Tiësto": 42, "Showtek": 15}),
        ("Murs & 9th Wonder", {"Murs": 1, "9th Wonder": 1}),
        ("50 Cent, DJ Whoo Kid", {"50 Cent": 39}),
        ("Noax, SYNC, NOIXES", {}),
        ("Khea;Omar Varela", {}),
        ("Moby feat. Jill & Joe", {"Jill": 1, "Joe": 1}),
    ],
)
def test_a_plain_collaboration_is_split_in_any_table(credit, others):
    assert kept_whole(SOLO_ACTS | others | {credit: 1}) == set()


def test_names_from_elsewhere_split_a_credit_only_if_they_are_vouched_for():
    songs = SOLO_ACTS | {"Rob & Jack": 1}
    assert kept_whole(songs, known=["Rob", "Jack"]) == {"Rob & Jack"}
    assert kept_whole(songs, vouched=["Rob", "Jack"]) == set()


def test_each_kind_of_separator_is_judged_by_itself():
    songs = SOLO_ACTS | {"Sam": 1, "Dave": 1, "Act 1, Sam & Dave": 2}
    assert kept_whole(songs | JOINED_BY_COMMAS) == {"Sam & Dave"}
    assert kept_whole(songs | JOINED_BY_COMMAS | JOINED_BY_AND) == set()

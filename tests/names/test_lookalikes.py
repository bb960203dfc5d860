import pytest

from bandkin.names.joining import Mention, join_mentions


def are_joined(first, second, **evidence):
    return join_mentions([Mention(first, **evidence), Mention(second, **evidence)]).artists[1] == 0


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ali As", "Alias"),
        ("H E R B", "Herb"),
        ("The Him", "HIM"),
        ("The Egg", "Egg (band)"),
        ("The View (band)", "View"),
        ("The Rose", "Rosé"),
        ("Snøw", "Snow (musician)"),
        ("Ødyssey", "Odyssey (band)"),
    ],
)
def test_names_that_are_alike_by_chance_stay_apart(first, second):
    assert not are_joined(first, second)
    assert not are_joined(second, first)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Jung Kook", "Jungkook"),
        ("Lee Hi", "LeeHi"),
        ("Jay Z", "jayz"),
        ("Ne-Yo", "Neyo"),
        ("AC DC", "ACDC"),
        ("宇多田 ヒカル", "宇多田ヒカル"),
        ("The Cure", "Cure"),
        ("The Cure", "cure"),
        ("THE CURE", "The Cure (band)"),
        ("The Doors", "DOORS"),
        ("The Police", "POLICE"),
        ("The Eagles", "Eagles (band)"),
        ("Zoe", "Zoé (band)"),
        ("BJORK", "Björk"),
        ("José González", "Jose Gonzalez (singer)"),
    ],
)
def test_spellings_of_one_name_are_joined(first, second):
    assert are_joined(first, second)
    assert are_joined(second, first)


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("Phantoms", "The Phantoms", False),
        ("Silo", "S-Ilo", False),
        ("LOLO", "Lo Lo", False),
        ("G Unit", "G-Unit", True),
        ("Notorious B.I.G.", "The Notorious B.I.G.", True),
    ],
)
def test_a_services_own_spellings_hold_no_slips(first, second, joined):
    assert are_joined(first, second)
    assert are_joined(first, second, spelled_in=frozenset({1})) == joined

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandkin.names.credits import may_be_several, split_credit

CASES = [
    ("Gorillaz feat. De La Soul", [], ["Gorillaz", "De La Soul"]),
    ("Gorillaz (feat. De La Soul)", [], ["Gorillaz", "De La Soul"]),
    ("Gorillaz [Ft. Mos Def, Bobby Womack]", [], ["Gorillaz", "Mos Def", "Bobby Womack"]),
    ("Moby FEATURING Gwen Stefani", [], ["Moby", "Gwen Stefani"]),
    ("Moby ft Jill & Joe", [], ["Moby", "Jill & Joe"]),
    ("Moby ft Jill & Joe", ["Joe"], ["Moby", "Jill", "Joe"]),
    ("Moby ft Jill & Joe", ["Joe", "Jill & Joe"], ["Moby", "Jill & Joe"]),
    ("Little Feat & Friends", [], ["Little Feat & Friends"]),
    ("Daft Punk", [], ["Daft Punk"]),
    ("Au/Ra", [], ["Au/Ra"]),
    ("Nas/AZ", ["Nas", "AZ"], ["Nas", "AZ"]),
    ("Nas / AZ", [], ["Nas", "AZ"]),
    ("1,000 Mexicans", [], ["1,000 Mexicans"]),
    ("Maroon 5,50 Cent", [], ["Maroon 5", "50 Cent"]),
    ("Iron & Wine", ["Iron"], ["Iron & Wine"]),
    ("Drake & Future", ["Drake", "Future"], ["Drake", "Future"]),
    ("Iron & Wine & Calexico", ["Iron & Wine", "Calexico"], ["Iron & Wine", "Calexico"]),
    ("Blood, Sweat & Tears", ["Blood"], ["Blood, Sweat & Tears"]),
    ("Nas, AZ & Foxy", ["Nas", "AZ"], ["Nas", "AZ", "Foxy"]),
    ("Now, Now", [], ["Now, Now"]),
    ("Nas, Foxy", ["Nas"], ["Nas", "Foxy"]),
    ("Nas, AZ, Foxy", [], ["Nas", "AZ", "Foxy"]),
    ("Nas, Iron & Wine, AZ", [], ["Nas", "Iron & Wine", "AZ"]),
    ("Hank Williams, Jr.", ["Hank Williams"], ["Hank Williams, Jr."]),
    ("Now, Now, Nas", ["Now, Now"], ["Now, Now", "Nas"]),
    ("Sarah, the Illstrumentalist", ["Sarah"], ["Sarah, the Illstrumentalist"]),
    ("Sarah, The Lanterns", ["Sarah"], ["Sarah", "The Lanterns"]),
    ("Oh\\, Sleeper, Norma Jean", [], ["Oh, Sleeper", "Norma Jean"]),
    ("Oh\\, Sleeper", [], ["Oh, Sleeper"]),
    ("Therefore; Nas", ["Therefore; Nas"], ["Therefore; Nas"]),
    ("Various Artists; Nas; Nas", [], ["Nas"]),
    ("宇多田ヒカル、椎名林檎", [], ["宇多田ヒカル", "椎名林檎"]),
]


@pytest.mark.parametrize(("credit", "known", "artists"), CASES)
def test_credits_are_split_by_rule_and_evidence(credit, known, artists):
    assert split_credit(credit, set(known).__contains__) == artists


PIECES = ["a", "B", "Nas", " ", ", ", ",", "\\", ";", " & ", " feat. ", "(", ")", "/", "、", "10"]


@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=14).map("".join))
def test_any_text_splits_into_distinct_pieces_of_itself(credit):
    artists = split_credit(credit, {"Nas", "a"}.__contains__)
    assert len(set(artists)) == len(artists)
    assert all(name and name == name.strip() and set(name) <= set(credit) for name in artists)
    assert len(artists) <= 1 or may_be_several(credit)

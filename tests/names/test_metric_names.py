import pytest

from bandkin.errors import InputError
from bandkin.names.metrics import find_metric, is_audience, lower_is_better


@pytest.mark.parametrize(
    ("name", "audience", "lower"),
    [
        ("followers", True, False),
        ("monthly_listeners", True, False),
        ("pk_listeners", True, False),
        ("wikipedia_views", True, False),
        ("deezer_fans", True, False),
        ("popularity", True, False),
        ("peak", False, True),
        ("chart_position", False, True),
        ("listeners_rank", False, True),
        ("rank_change", False, False),
        ("daily_trend", False, False),
        ("follower_growth", False, False),
        ("reviews", False, False),
        ("posts", False, False),
        ("streams_revenue", False, False),
        ("fan_club_no", False, False),
        ("no_of_fans", True, False),
        ("year", False, False),
    ],
)
def test_what_a_name_says(name, audience, lower):
    assert (is_audience(name), lower_is_better(name)) == (audience, lower)


STORED = ["followers", "instagram_followers", "monthly_listeners", "pk_listeners"]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("Followers", "followers"),
        ("Monthly Listeners", "monthly_listeners"),
        ("PkListeners", "pk_listeners"),
        ("instagram", "instagram_followers"),
    ],
)
def test_a_typed_name_finds_the_stored_one(typed, stored):
    assert find_metric(typed, STORED) == stored


@pytest.mark.parametrize(("typed", "problem"), [("listeners", "several"), ("fans", "no metric")])
def test_no_metric_is_guessed(typed, problem):
    with pytest.raises(InputError, match=f"{problem}.*monthly_listeners, pk_listeners"):
        find_metric(typed, STORED)


def test_a_metric_named_by_a_symbol_is_not_meant_by_another():
    with pytest.raises(InputError, match="no metric"):
        find_metric("👎", ["👍", "followers"])

import pytest
from contents import artists, column, everything

from bandkin.errors import MissingDataError


def outcomes(report):
    return {row.item: row.outcome for row in report}


def mbids(catalog):
    return dict(column(catalog, "artists", "artist", "mbid"))


def test_artists_keep_their_spelling_and_gain_ids_tags_and_links(server, scene, catalog, listing):
    listing("artist", "AMBER AOOM", "Amber Boom", "Nobody Known")
    report = catalog.fetch("musicbrainz")

    assert outcomes(report)["Nobody Known"] == "not found"
    first, second = scene.acts[:2]
    assert mbids(catalog) == {
        "AMBER AOOM": first.mbid,
        "Amber Boom": second.mbid,
        "Nobody Known": None,
    }
    assert column(catalog, "links", "source", "target") == [("AMBER AOOM", "Amber Boom")]
    assert set(column(catalog, "tags", "artist", "tag", "kind", "weight")) >= {
        ("Amber Boom", "shoegaze", "genre", 3),
        ("Amber Boom", "seen live", "tag", 1),
        ("Amber Boom", "Amber Coom", "mention", 1),
    }

    before, asked = everything(catalog), len(server.requests)
    catalog.fetch("musicbrainz", "Amber Aoom")
    assert (everything(catalog), len(server.requests)) == (before, asked)


def test_namesakes_on_later_pages_are_reported_and_an_id_settles_them(
    server, scene, catalog, listing
):
    wanted = scene.add("Tundra", description="Finnish duo")
    scene.add("Tundra Kings")
    other = scene.add("TUNDRA", description="DJ")
    listing("artist", "Tundra")

    (row,) = catalog.fetch("musicbrainz")
    assert row.outcome == "doubtful"
    assert f"{wanted.mbid} Tundra (Finnish duo)" in row.detail and other.mbid in row.detail
    assert mbids(catalog) == {"Tundra": None}

    catalog.fetch("musicbrainz", f"https://musicbrainz.org/artist/{wanted.mbid}")
    assert mbids(catalog) == {"Tundra": wanted.mbid}
    catalog.fetch("musicbrainz", other.mbid)
    assert mbids(catalog) == {"Tundra": wanted.mbid, "TUNDRA (DJ)": other.mbid}


def test_a_qualifier_a_spotify_id_or_a_relation_tells_namesakes_apart(
    server, scene, catalog, listing
):
    for name in ("Fjord", "Moth", "Ann Lee"):
        scene.add(name, description="US band")
    fjord, moth, ann = (scene.add(n, description="UK band") for n in ("Fjord", "Moth", "Ann Lee"))
    scene.acts[0].related = [ann]
    listing("artist,spotify", "Fjord (UK band),", f"Moth,{moth.spotify}", "Ann Lee,", "Amber Aoom,")
    catalog.fetch("musicbrainz")
    found = mbids(catalog)
    assert [found[n] for n in ("Fjord (UK band)", "Moth", "Ann Lee")] == [
        fjord.mbid,
        moth.mbid,
        ann.mbid,
    ]


def test_a_match_never_merges_two_of_the_users_artists(server, scene, catalog, listing):
    boa = scene.add("Bôa")
    renamed = scene.add("Newname", aliases=["Oldname"])
    listing("artist,mbid", "BoA,", "Bôa,", "Oldname,", f"Newname,{renamed.mbid}")
    catalog.fetch("musicbrainz")
    assert mbids(catalog) == {
        "BoA": None,
        "Bôa": boa.mbid,
        "Oldname": None,
        "Newname": renamed.mbid,
    }


def test_the_only_namesake_is_doubted_if_its_other_ids_differ(server, catalog, listing):
    listing("artist,spotify", f"Amber Aoom,{'7' * 22}")
    assert outcomes(catalog.fetch("musicbrainz")) == {"Amber Aoom": "doubtful"}


def test_named_namesakes_fail_with_the_choices_unless_the_likeliest_will_do(server, scene, catalog):
    first, second = scene.add('The "Q" Band'), scene.add('The "Q" Band')
    with pytest.raises(MissingDataError, match=f"{first.mbid}.*{second.mbid}"):
        catalog.fetch("musicbrainz", 'The "Q" Band')
    catalog.fetch("musicbrainz", 'The "Q" Band', likeliest=True)
    assert mbids(catalog) == {'The "Q" Band': first.mbid}


def test_a_step_outward_adds_related_artists_once(server, catalog):
    catalog.fetch("musicbrainz", "amber aoom", outward=True)
    assert artists(catalog) == ["Amber Aoom", "Amber Boom"]
    assert column(catalog, "links", "source", "target") == [("Amber Aoom", "Amber Boom")]

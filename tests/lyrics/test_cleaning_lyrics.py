import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandkin.names.lrc import parse_lrc
from bandkin.names.lyrics import clean, words
from bandkin.names.rhymes import rhyme_sound
from bandkin.names.terms import terms

SONG = "The kettle's on, the cat is out\nI wait beside the door"
FIRST, SECOND = SONG.split("\n")

JUNK = {
    "headers": f"[Verse 1: Mona]\n{FIRST}\n\n[Chorus]\n{SECOND}",
    "header in a line": f"[Intro: Mona] {FIRST}\n{SECOND} [x2]",
    "header over two lines": f"[Verse 1: Mona &\nFen]\n{SONG}",
    "nested header": f"[Verse 1: Mona [Fen]]\n{SONG}",
    "broken header": f"Verse 1: Mona]\n{FIRST}\n[Chorus: Fen\n{SECOND}",
    "bare headers": f"Verse 1: Mona\n{FIRST}\n(Chorus x2)\n{SECOND}\nRepeat chorus",
    "wide brackets": f"【サビ】\n{SONG}",
    "speakers": f"MONA: {FIRST}\n(DJ Fen):\n{SECOND}",
    "title": f"Kettle Lyrics[Intro]\n{SONG}",
    "glued title": f"Kettle Lyrics{SONG}",
    "header before the title": f"[Verse 1: Fen]\nKettle Lyrics\n{SONG}",
    "contributors": f"12 ContributorsTranslationsEspañolKettle Lyrics\n{SONG}",
    "description": f"1 ContributorKettle LyricsMona wrote this\nin a shed… Read More \n{SONG}",
    "tickets": f"{FIRST}\nSee Mona LiveGet tickets as low as $45You might also like{SECOND}",
    "embed": f"{SONG}27Embed",
    "old embed": f"{SONG}1.2KEmbedShare URLCopyEmbedCopy",
    "credits": f"{SONG}\n\nWritten by Mona\nhttps://example.org/kettle\n-----",
    "times": f"[ar:Mona]\n[00:01.00]{FIRST}\n[00:05.10]<00:05.10>I <00:05.50> {SECOND[2:]}",
    "windows": f"\ufeff{FIRST}\r\n\r\n{SECOND}\r\n".replace("'", "’"),
    "html": f"{FIRST}<br />{SECOND}".replace("'", "&#39;"),
    "watermark": SONG.replace("kettle", "kеttlе").replace(" the ", "\u2005the "),
}


@pytest.mark.parametrize("text", JUNK.values(), ids=JUNK)
def test_only_the_song_is_left(text):
    assert clean(text) == SONG


@pytest.mark.parametrize(
    "line",
    [
        "Bridge over the beck at Kirkby",
        "Hook in my heart",
        "And she said: stay a while",
        "These lyrics are all that I own",
        "You might also like to stay",
        "Embedded in the clay",
        "At 5:15 we left (we left)",
        "Где ветер, где весна",
    ],
)
def test_sung_lines_that_look_like_junk_stay(line):
    assert clean(f"{line}\n{SONG}\n{line}") == f"{line}\n{SONG}\n{line}"


@given(st.sampled_from(list(JUNK.values())), st.text("abc XYZ$&,.'()é海", max_size=30))
def test_headers_change_nothing(text, name):
    header = f"\n[Verse 2: {name}]\n"
    assert clean(header + text.replace("\n\n", header) + header) == SONG


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't stop, Señor!", ["don't", "stop", "señor"]),
        ("青い海 blue", ["青", "い", "海", "blue"]),
        ("मेरा दिल", ["मेरा", "दिल"]),
        ("푸른 바다", ["푸른", "바다"]),
    ],
)
def test_words_in_every_script(text, expected):
    assert words(text) == expected


def test_terms_leave_out_stop_words_and_grammar():
    assert terms("Oh yeah, I'm gonna find the river") == ["find", "river"]
    assert terms("東京の夜にギターを") == ["東京", "夜", "ギター"]
    assert terms("月亮照着大海") == ["月亮", "亮照", "照着", "着大", "大海"]


@pytest.mark.parametrize(
    "pair",
    ["night bite", "foam home", "me sea", "rain lane", "time rhyme", "you blue", "луна одна"],
)
def test_rhymes_across_spellings(pair):
    first, second = map(rhyme_sound, pair.split())
    assert first == second != rhyme_sound("cat")


def test_lrc_lines_are_sung_at_each_of_their_times():
    lrc = parse_lrc("[ti: Kettle ]\n[00:01.5][1:00]chorus\n[00:30:25]verse\nits translation")
    assert lrc.tags == {"ti": "Kettle"}
    assert lrc.lines == ["chorus", "verse", "its translation", "chorus"]


def test_lrc_credits_at_time_zero_go_but_a_first_line_stays():
    sung = "[00:01]a\n[00:02]b\n[00:03]c"
    assert parse_lrc(f"[00:00.00]Kettle\n[00:00.00]by Mona\n{sung}").lines == ["a", "b", "c"]
    assert parse_lrc(f"[00:00.00]first\n{sung}").lines == ["first", "a", "b", "c"]


@given(
    st.dictionaries(st.integers(1, 599_999), st.from_regex(r"[a-z海]+( [a-z]+)*", fullmatch=True))
)
def test_lrc_in_any_order_reads_back_in_order_of_time(lines):
    text = "\n".join(
        f"[{at // 6000:02}:{at // 100 % 60:02}.{at % 100:02}]{line}" for at, line in lines.items()
    )
    assert parse_lrc(text).lines == [lines[at] for at in sorted(lines)]


PIECES = ["[", "]", "<", ">", ":", ".", "00", "٣", "[00:01.00]", "<1:2>", "[ar:", "\n", "\r", " "]


@given(st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=4)).map("".join))
def test_any_text_parses_and_cleans_to_lines_with_words(text):
    assert all(line == line.strip() != "" for line in parse_lrc(text).lines)
    cleaned = clean(text)
    assert all(words(line) for line in cleaned.splitlines())
    assert cleaned.encode().decode() == cleaned


def test_times_cannot_multiply_a_long_line():
    assert len(parse_lrc("[00:01]" * 1_000 + "la " * 10_000).lines) == 1

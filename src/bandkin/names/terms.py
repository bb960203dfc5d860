"""The words of a song that say what it is about."""

import re
from itertools import pairwise

from bandkin.names.lyrics import UNSPACED, words

_STOP_LIST = (
    # English, as it is sung.
    """about above after again ain't all also always and another any are aren't around away back
    because been before being both but can can't cannot cause come comes could couldn't cuz did
    didn't does doesn't doin doing don't done dont down each else even ever every for from get gets
    gettin getting give goes goin going gon gonna got gotta had has hasn't have haven't he'd he'll
    he's her here here's hers him his how i'd i'll i'm i'ma i've ima imma into isn't it'll it's its
    just know let let's like made make many may might more most much must myself never nor not now
    off once one only onto other our ours out over own really said same say says see shall she she'd
    she'll she's should since some still such take tell than that that'll that's the their them then
    there there's these they they'd they'll they're they've thing things this those though through
    til till too tryna under until upon very wanna want was wasn't way we'd we'll we're we've well
    were what what's when where where's which while who who's why will with without won't would
    wouldn't y'all yet you you'd you'll you're you've your yours yourself bout
    aah ahh aye ayy hey hmm huh mmm nah ohh okay ooh oooh uhh whoa woah woo yea yeah yes yuh """
    # Spanish and Portuguese, French, German and Russian.
    """como con cuando del ella eres esa ese eso esta está este esto estoy las los más mis muy para
    pero por porque que qué sin soy sus tus una uno com das dos ela ele meu minha não pra seu sua
    uma você aux avec c'est ces comme dans des elle est j'ai les mais mes moi mon nous par pas plus
    pour qui quand suis sur tes toi tous tout une vous aber auch auf aus bist dass dein dem den der
    dich dir doch ein eine für ich ihr ist mein meine mich mir mit nicht noch nur sich sie sind und
    uns von wenn wie wir без вот все всё где для его если как меня мне нас нет она они так там тебе
    тебя только что это"""
)
STOP_WORDS = frozenset(_STOP_LIST.split())
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
# In Japanese, hiragana mostly spell the grammar.
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_LONGEST_UNSPACED_WORD = 4
# Two letters make a word of substance from the Hebrew and Indic scripts on, but seldom before.
_FIRST_DENSE_LETTER = "\u0590"


def terms(cleaned: str) -> list[str]:
    """A song's words without stop words. Where a script has no spaces, short runs of characters
    stand for words, and longer ones give their pairs."""
    found = [
        word
        for word in words(cleaned)
        if len(word) > (2 if word < _FIRST_DENSE_LETTER else 1)
        and word not in STOP_WORDS
        and not word.isdigit()
    ]
    for run in [] if cleaned.isascii() else UNSPACED_RUN.findall(_HIRAGANA.sub(" ", cleaned)):
        found += [run] if len(run) <= _LONGEST_UNSPACED_WORD else map("".join, pairwise(run))
    return found

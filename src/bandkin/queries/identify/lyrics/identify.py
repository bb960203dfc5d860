"""Who wrote a text."""

from collections.abc import Iterator, Sequence

import numpy as np

from bandkin import progress
from bandkin.arrays import pieces
from bandkin.index.snapshot import Index
from bandkin.names.lyrics import clean, words
from bandkin.queries.identify.attribution import STRANGE, STRANGE_CHANCE, Attribution
from bandkin.queries.identify.lyrics.phrases import deciding_phrases
from bandkin.queries.identify.lyrics.song import Song
from bandkin.queries.identify.lyrics.training import trained

FEWEST_WORDS = 20
TOO_SHORT = "too short to tell"

_BATCH_TEXTS = 256


def identify_texts(
    index: Index, texts: Sequence[tuple[str, str]], n: int, method: str
) -> Iterator[list[Attribution]]:
    """For each label and uncleaned text, its `n` likeliest artists. A doubt starts the reason."""
    model, names = trained(index, method)
    short = []
    with progress.task("Identifying", len(texts)) as advance:
        for batch in pieces(texts, _BATCH_TEXTS):
            songs = [Song(clean(text)) for _, text in batch]
            predictions = model.predict(songs)
            for at, ((label, _), song) in enumerate(zip(batch, songs, strict=True)):
                chances, outsider, doubt = predictions.probabilities[at], None, ""
                if predictions.outsider is not None:
                    outsider = round(float(predictions.outsider[at]), 6)
                    chances = chances * (1 - outsider)
                    doubt = STRANGE if outsider >= STRANGE_CHANCE else ""
                if len(words(song.fresh_text)) < FEWEST_WORDS:
                    doubt = TOO_SHORT
                    short.append(label)
                best = np.argsort(-predictions.probabilities[at], kind="stable")[:n]
                reasons = deciding_phrases(model, song, best)
                yield [
                    Attribution(
                        label,
                        rank,
                        names[artist],
                        round(float(chances[artist]), 6),
                        "; ".join(filter(None, (doubt, reason))),
                        outsider,
                    )
                    for rank, (artist, reason) in enumerate(zip(best, reasons, strict=True), 1)
                ]
            advance(len(batch))
    if len(short) == 1:
        progress.note(f'Input "{short[0]}" is {TOO_SHORT}: its ranking is a guess.')
    elif short:
        progress.note(f"{len(short):,} inputs are {TOO_SHORT}: their rankings are guesses.")

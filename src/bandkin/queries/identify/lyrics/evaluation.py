"""How well each model tells artists apart on songs that it has not seen."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from bandkin import progress
from bandkin.arrays import Array
from bandkin.errors import MissingDataError
from bandkin.names.songs import song_key
from bandkin.options import Option
from bandkin.queries.identify.lyrics.classifiers import DEFAULT, METHODS
from bandkin.queries.identify.lyrics.folds import copy_groups, deal_folds
from bandkin.queries.identify.lyrics.phrases import deciding_phrases
from bandkin.queries.identify.lyrics.training import TrainingSet, analyse, fit, training_set
from bandkin.queries.options import Names, each
from bandkin.queries.workspace import Workspace
from bandkin.results import Table
from bandkin.store.facts import Tracks

FOLDS = 5
# Unless it is asked for, a slow model sits out above this many songs.
_MOST_SONGS_UNASKED = {"forest": 5_000, "svm": 5_000, "network": 400}
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class MethodScore:
    method: str
    songs: int
    # Over all five folds.
    accuracy: float
    macro_f1: float
    # The 80/20 test, which is the first fold alone.
    test_accuracy: float
    test_macro_f1: float
    calibration_error: float
    # What the grid search chose for the 80/20 test.
    settings: str


@dataclass(frozen=True)
class ArtistScore:
    method: str
    artist: str
    songs: int
    precision: float
    recall: float
    f1: float
    mistaken_for: str | None


@dataclass(frozen=True)
class Mistake:
    method: str
    artist: str
    title: str
    mistaken_for: str
    score: float
    because: str


class LyricsEvaluation(Table[MethodScore]):
    """A row per model, with `by_artist` and `mistakes` for more."""

    by_artist: Table[ArtistScore]
    mistakes: Table[Mistake]

    def confusion(self, method: str) -> Counter[tuple[str, str]]:
        """How many songs by one artist were given to another, or to the same."""
        counts = Counter((m.artist, m.mistaken_for) for m in self.mistakes if m.method == method)
        for row in self.by_artist:
            if row.method == method:
                counts[row.artist, row.artist] = round(row.recall * row.songs)
        return counts


@dataclass(frozen=True, eq=False)
class Guesses:
    """Per song: the artist chosen while it was held out, how surely, and if wrongly, why."""

    artists: Array
    confidence: Array
    reasons: dict[int, str]
    settings: str


def cross_validate(method: str, given: TrainingSet, folds: Array, *, grid: bool = False) -> Guesses:
    """Classify each fold by a model that was fitted, and tuned, on the others alone."""
    guessed, confidence = np.empty(len(folds), int), np.empty(len(folds))
    reasons, settings = {}, []
    with progress.task(f"Evaluating {method}", len(folds)) as advance:
        for fold in np.unique(folds):
            training, known = given.take(np.flatnonzero(folds != fold))
            if len(known) < 2:
                raise _too_few()
            model, tested = fit(method, training, grid=grid), np.flatnonzero(folds == fold)
            chances = model.predict([given.songs[song] for song in tested]).probabilities
            best = chances.argmax(axis=1)
            guessed[tested], confidence[tested] = known[best], chances.max(axis=1)
            for song, artist in zip(tested.tolist(), best, strict=True):
                if known[artist] != given.artists[song]:
                    (reasons[song],) = deciding_phrases(model, given.songs[song], artist[None])
            settings.append(getattr(model, "settings", {}))
            advance(len(tested))
    chosen = ", ".join(f"{name}={value}" for name, value in settings[0].items())
    return Guesses(guessed, confidence, reasons, chosen)


def calibration_error(confidence: Array, right: Array) -> float:
    """The expected calibration error of first choices, in ten bins of equal width."""
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def _too_few(unit: str = "different songs") -> MissingDataError:
    return MissingDataError(
        f"Evaluating takes at least two artists with two {unit} each. Import more lyrics."
    )


def _labels(artists: Array, keys: list[str]) -> Array:
    """Equal for one artist's songs with the same key, unless that is empty."""
    seen: dict[object, int] = {}
    pairs = enumerate(zip(artists.tolist(), keys, strict=True))
    return np.array([seen.setdefault(pair if pair[1] else song, song) for song, pair in pairs])


def _split(given: TrainingSet, tracks: Tracks, by_album: bool) -> tuple[TrainingSet, Array]:
    """The songs of artists who can be both learnt and tested, and their folds."""
    labellings = [tracks.songs[given.tracks]]
    if by_album:
        albums = [song_key(tracks.albums[track]) for track in given.tracks]
        if not any(albums):
            raise MissingDataError(
                "No song with lyrics has an album. Import a table with an album column, "
                "or a folder of Artist/Album/Title.txt files."
            )
        labellings.append(_labels(given.artists, albums))
    groups = copy_groups([song.text for song in given.songs], *labellings)
    testable = np.bincount(np.unique([given.artists, groups], axis=1)[0]) > 1
    unit = "albums" if by_album else "different songs"
    if testable.sum() < 2:
        raise _too_few(unit)
    if not testable.all():
        progress.note(f"Artists left out for want of two {unit}: {(~testable).sum():,}.")
    chosen = np.flatnonzero(testable[given.artists])
    given = given.take(chosen)[0]
    return given, deal_folds(groups[chosen], given.artists, FOLDS)


def _method_score(method: str, truth: Array, guesses: Guesses, tested: Array) -> MethodScore:
    from sklearn.metrics import f1_score

    right = truth == guesses.artists

    def measured(songs: Array | slice) -> tuple[float, float]:
        """Accuracy and macro F1."""
        f1 = f1_score(truth[songs], guesses.artists[songs], average="macro", zero_division=0)
        return round(float(right[songs].mean()), 4), round(float(f1), 4)

    overall, test = measured(slice(None)), measured(tested)
    error = round(calibration_error(guesses.confidence, right), 4)
    return MethodScore(method, len(truth), *overall, *test, error, guesses.settings)


def _artist_scores(method: str, given: TrainingSet, guessed: Array) -> Iterator[ArtistScore]:
    from sklearn.metrics import precision_recall_fscore_support

    *measures, sizes = precision_recall_fscore_support(given.artists, guessed, zero_division=0)
    for artist, (precision, recall, f1) in enumerate(np.round(measures, 4).T.tolist()):
        wrong = guessed[(given.artists == artist) & (guessed != artist)]
        rival = given.names[np.bincount(wrong).argmax()] if len(wrong) else None
        name = given.names[artist]
        yield ArtistScore(method, name, int(sizes[artist]), precision, recall, f1, rival)


def _mistakes(
    method: str, given: TrainingSet, guesses: Guesses, tracks: Tracks
) -> Iterator[Mistake]:
    for song in sorted(guesses.reasons, key=lambda song: (-guesses.confidence[song], song)):
        yield Mistake(
            method,
            given.names[given.artists[song]],
            tracks.titles[given.tracks[song]],
            given.names[guesses.artists[song]],
            round(float(guesses.confidence[song]), 4),
            guesses.reasons[song],
        )


def _unasked_methods(songs: int) -> list[str]:
    slow = [method for method, most in _MOST_SONGS_UNASKED.items() if songs > most]
    if slow:
        progress.note(f"Left out as slow on {songs:,} songs: {', '.join(slow)}. Ask with --method.")
    return [method for method in METHODS if method not in slow]


def evaluate_lyrics(
    workspace: Workspace,
    *,
    methods: Annotated[
        Names, Option("Only this model. Default: all that are quick.", choices=METHODS)
    ] = (),
    by_album: Annotated[bool, Option("Hold out whole albums.")] = False,
    grid: Annotated[bool, Option("Tune RapNet's models by grid search, which is slow.")] = False,
) -> LyricsEvaluation:
    """Hold out a fifth of the songs in turn, and see how often their lyrics give the artist.

    Example: bandkin evaluate lyrics --method default --plot confusion.html
    """
    index, methods = workspace.own(), list(dict.fromkeys(each(methods)))
    tracks = index.facts.tracks
    given, folds = _split(training_set(index), tracks, by_album)
    scores: list[MethodScore] = []
    by_artist: list[ArtistScore] = []
    mistakes: list[Mistake] = []
    for method in methods or _unasked_methods(len(folds)):
        if method == DEFAULT:
            analyse(given.songs)
        guesses = cross_validate(method, given, folds, grid=grid)
        scores.append(_method_score(method, given.artists, guesses, folds == folds.min()))
        by_artist += _artist_scores(method, given, guesses.artists)
        mistakes += _mistakes(method, given, guesses, tracks)
    return LyricsEvaluation(
        MethodScore,
        scores,
        title="Lyrics to artist, on songs held out",
        by_artist=Table(ArtistScore, by_artist, title="Each artist, over five folds"),
        mistakes=Table(Mistake, mistakes, title="Misattributed songs, the surest first"),
    )

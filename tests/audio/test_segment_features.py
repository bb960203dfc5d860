import librosa
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from recordings import RATE, STYLES, song

from bandkin.audio.features import segment_features
from bandkin.audio.harmony import tuning_cents
from bandkin.audio.settings import Settings, feature_names, study_names
from bandkin.errors import InputError


def named(samples, mfcc=20):
    return dict(zip(feature_names(mfcc), segment_features([samples], mfcc)[0], strict=True))


def tone(*frequencies):
    time = np.arange(3 * RATE) / RATE
    return (0.2 * sum(np.sin(2 * np.pi * f * time) for f in frequencies)).astype(np.float32)


def by_librosa(y, mfcc):
    feature = librosa.feature
    chroma = feature.chroma_stft(y=y)
    measures = [
        chroma,
        feature.rms(y=y),
        feature.spectral_centroid(y=y),
        feature.spectral_bandwidth(y=y),
        feature.spectral_rolloff(y=y),
        feature.zero_crossing_rate(y),
        feature.tonnetz(chroma=chroma),
        *feature.mfcc(y=y, n_mfcc=mfcc),
    ]
    return [feature.tempo(y=y)[0], *(f(values) for values in measures for f in (np.mean, np.var))]


@pytest.mark.parametrize(("seconds", "mfcc"), [(3, 13), (10.24, 20), (30, 8)])
def test_the_studys_features_are_librosas(seconds, mfcc):
    segments = [song(style, seed, seconds=seconds) for style in STYLES for seed in (1, 2)]
    expected = np.array([by_librosa(samples, mfcc) for samples in segments])
    found = segment_features(segments, mfcc)
    assert found[:, 0] == pytest.approx(expected[:, 0])
    errors = np.abs(found[:, : len(study_names(mfcc))] - expected)[:, 1:]
    assert (errors / expected[:, 1:].std(axis=0)).max() < 0.001


@pytest.mark.parametrize("beats", [30, 40, 45, 50, 90, 200])
def test_the_tempo_of_clicks_is_librosas_however_slow(beats):
    clicks = librosa.clicks(times=np.arange(0, 20, 60 / beats), length=20 * RATE)
    assert named(clicks)["tempo"] == pytest.approx(librosa.feature.tempo(y=clicks)[0])


def test_a_segments_features_do_not_depend_on_those_measured_with_it():
    segments = [song(seconds=3), np.zeros(3 * RATE, np.float32), tone(1000) / 1000]
    alone = np.concatenate([segment_features([samples], 20) for samples in segments])
    assert segment_features(segments, 20) == pytest.approx(alone, rel=1e-5)


def test_a_sine_has_its_known_values():
    features = named(tone(1000))
    assert features["spectral_centroid_mean"] == pytest.approx(1000, rel=0.02)
    assert features["zero_crossing_rate_mean"] == pytest.approx(2000 / RATE, rel=0.02)
    assert features["rms_mean"] == pytest.approx(0.2 / np.sqrt(2), rel=0.02)


@pytest.mark.parametrize("cents", [-30, 0, 20])
def test_tuning_is_found(cents):
    power = np.abs(librosa.stft(tone(1760 * 2 ** (cents / 1200)))).T ** 2
    assert tuning_cents(power) == pytest.approx(cents, abs=3)


def test_intervals_do_not_depend_on_the_key():
    def intervals(*semitones):
        features = named(tone(*(880 * 2 ** (step / 12) for step in semitones)))
        return [features[f"interval_{n}_mean"] for n in range(1, 7)]

    assert intervals(0, 4, 7) == pytest.approx(intervals(2, 6, 9), abs=0.06)
    assert intervals(0, 4, 7) != pytest.approx(intervals(0, 1, 2), abs=0.3)


def test_a_beat_has_tempo_and_pulse_and_noise_has_neither_pulse_nor_contrast():
    beat = named(song("Glint", seconds=10))
    noise = named(np.random.default_rng(0).standard_normal(10 * RATE, np.float32) / 10)
    assert beat["tempo"] == pytest.approx(140, rel=0.04)
    assert beat["pulse_mean"] > 0.6 > 0.3 > noise["pulse_mean"]
    assert named(tone(1000))["contrast_3_mean"] > 5 * noise["contrast_3_mean"]


@pytest.mark.parametrize(("hertz", "rate"), [(0.67, 1), (3, 2), (6, 3)])
def test_tremolo_shows_at_its_rate(hertz, rate):
    noise = np.random.default_rng(0).standard_normal(3 * RATE, np.float32)
    swell = 10 ** np.sin(2 * np.pi * hertz * np.arange(3 * RATE, dtype=np.float32) / RATE)
    features = named(noise * swell / 100)
    assert np.argmax([features[f"modulation_4_{n}_mean"] for n in range(1, 5)]) + 1 == rate


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(
    st.integers(5512, 9000),
    st.sampled_from([0, 1e-40, 1e-20, 1e-6, 1, 100]),
    st.sampled_from(["noise", "constant", "click"]),
)
def test_any_sound_gives_finite_features(length, level, shape):
    samples = {
        "noise": np.random.default_rng(length).uniform(-1, 1, length),
        "constant": np.ones(length),
        "click": np.arange(length) == length // 2,
    }[shape]
    assert np.isfinite(segment_features([(level * samples).astype(np.float32)], 8)).all()


@pytest.mark.parametrize(
    "choice",
    [{"mfcc": 7}, {"mfcc": 21}, *({"segment_seconds": s} for s in (0, -3, np.nan, np.inf, 1e4))],
)
def test_settings_out_of_range_are_refused(choice):
    with pytest.raises(InputError, match=r"--(mfcc|segment-seconds) .* Give a"):
        Settings(**choice)

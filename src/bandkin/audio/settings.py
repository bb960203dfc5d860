"""What is analysed, and what the resulting columns are called."""

from dataclasses import dataclass

from bandkin import limits
from bandkin.errors import InputError

SAMPLE_RATE = 22_050
# Samples in one frame of the spectrogram, and from one frame to the next.
FRAME = 2048
HOP = 512
FRAMES_PER_SECOND = SAMPLE_RATE / HOP

MFCC_COUNTS = range(8, 21)
SHORTEST_SEGMENT_SECONDS = 0.25
TOO_SHORT = "shorter than one segment"
# A segment whose mean level is lower (-80 dB) is silence or dither.
SILENT_RMS = 1e-4

CONTRAST_BANDS = 6
MODULATION_BANDS = 4
MODULATION_RATES = 4
INTERVALS = 6

_STUDY_MEASURES = (
    "chroma_stft",
    "rms",
    "spectral_centroid",
    "spectral_bandwidth",
    "spectral_rolloff",
    "zero_crossing_rate",
    "tonnetz",
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    segment_seconds: float = 3.0
    mfcc: int = 20
    # Analyse every segment instead of spread excerpts.
    whole: bool = False
    # Raise this when a feature changes its meaning, so that saved analyses are made again.
    method: int = 1

    def __post_init__(self) -> None:
        if self.mfcc not in MFCC_COUNTS:
            raise InputError(
                f"--mfcc {self.mfcc} cannot be used. "
                f"Give a number from {MFCC_COUNTS[0]} to {MFCC_COUNTS[-1]}."
            )
        if not SHORTEST_SEGMENT_SECONDS <= self.segment_seconds <= limits.SEGMENT_SECONDS:
            raise InputError(
                f"--segment-seconds {self.segment_seconds:g} cannot be used. "
                f"Give a length from {SHORTEST_SEGMENT_SECONDS} to {limits.SEGMENT_SECONDS}."
            )

    @property
    def segment_samples(self) -> int:
        return round(self.segment_seconds * SAMPLE_RATE)


def _numbered(measure: str, count: int) -> list[str]:
    return [f"{measure}_{number}" for number in range(1, count + 1)]


def study_names(mfcc: int) -> list[str]:
    """The columns of Rossetti's study, in its order."""
    measures = [*_STUDY_MEASURES, *_numbered("mfcc", mfcc)]
    return ["tempo", *(f"{name}_{moment}" for name in measures for moment in ("mean", "var"))]


def feature_names(mfcc: int) -> list[str]:
    """Every column of an analysis: the study's, then those that bandkin adds."""
    modulations = [
        name
        for band in _numbered("modulation", MODULATION_BANDS)
        for name in _numbered(band, MODULATION_RATES)
    ]
    return [
        *study_names(mfcc),
        *(f"{name}_var" for name in _numbered("mfcc_delta", mfcc)),
        *(f"{name}_mean" for name in modulations),
        *(f"{name}_mean" for name in _numbered("interval", INTERVALS)),
        *(f"{name}_mean" for name in _numbered("contrast", CONTRAST_BANDS)),
        "onset_mean",
        "onset_var",
        "pulse_mean",
    ]

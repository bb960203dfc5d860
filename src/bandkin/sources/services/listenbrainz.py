"""ListenBrainz: how many people have listened to an artist, and how often."""

import datetime as dt
import math
from collections.abc import Iterator, Sequence

from bandkin.arrays import pieces
from bandkin.progress import tracked
from bandkin.sources.records import BatchBuilder
from bandkin.sources.services.hosts import Host, credential
from bandkin.sources.services.job import Job
from bandkin.sources.services.replies import entities, number, text

HOST = Host(
    name="ListenBrainz",
    address="https://api.listenbrainz.org",
    variables=("BANDKIN_LISTENBRAINZ_URL",),
    pause=0.5,
    # It has spells of 502 that last a minute.
    tries=10,
)
TERMS = "ListenBrainz: CC0."

METRICS = {
    "listenbrainz_listeners": "total_user_count",
    "listenbrainz_listens": "total_listen_count",
}
_ARTISTS_A_REQUEST = 1000


def requests(job: Job) -> int:
    """About how many requests a job takes."""
    return math.ceil(len(job.artists()) / _ARTISTS_A_REQUEST)


def readings(job: Job, mbids: Sequence[str]) -> Iterator[tuple[dict[str, float], dt.date]]:
    """For each id in turn, its metrics and the day on which they were read."""
    client = job.client(HOST)
    if token := credential("LISTENBRAINZ_TOKEN"):
        client.authorize("Token", token)
    client.remedy = "Set LISTENBRAINZ_TOKEN to the token in your ListenBrainz settings."
    for asked in tracked("ListenBrainz", list(pieces(mbids, _ARTISTS_A_REQUEST))):
        reply = client.saved(
            "/1/popularity/artist",
            payload={"artist_mbids": asked},
            lasting=False,
            read=client.read_json,
        )
        by_id = {text(entry, "artist_mbid").lower(): entry for entry in entities(reply.value)}
        for mbid in asked:
            counts = {name: number(by_id.get(mbid), field) for name, field in METRICS.items()}
            yield {name: count for name, count in counts.items() if count is not None}, reply.day


def collect(job: Job) -> None:
    batch, subjects = BatchBuilder(), []
    for subject in job.artists():
        if subject.name and "mbid" in subject.ids:
            subjects.append(subject)
        else:
            job.tell(subject.label, "skipped", "run `bandkin fetch musicbrainz` for them first")
    found = readings(job, [subject.ids["mbid"] for subject in subjects])
    for subject, (counts, day) in zip(subjects, found, strict=True):
        for metric, count in counts.items():
            batch.add("metrics", artist=subject.row_in(batch), metric=metric, value=count, date=day)
        detail = ", ".join(f"{n:,.0f} {name.partition('_')[2]}" for name, n in counts.items())
        job.tell(subject.name, "fetched" if counts else "not found", detail)
    job.deliver([batch.build()], terms=TERMS)

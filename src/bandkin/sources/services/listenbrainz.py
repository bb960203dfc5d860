"""ListenBrainz: how many people have listened to an artist, and how often."""

import math

from bandkin.sources.records import BatchBuilder
from bandkin.sources.services.hosts import Host, credential
from bandkin.sources.services.job import Harvest, Job, tracked
from bandkin.sources.services.replies import chunks, entities, number, text

HOST = Host(
    name="ListenBrainz",
    address="https://api.listenbrainz.org",
    variables=("BANDKIN_LISTENBRAINZ_URL",),
    pause=0.5,
)
TERMS = "ListenBrainz: CC0."

_METRICS = {
    "listenbrainz_listeners": "total_user_count",
    "listenbrainz_listens": "total_listen_count",
}
_ARTISTS_A_REQUEST = 1000


def requests(job: Job) -> int:
    """About how many requests a job takes."""
    return math.ceil(len(job.artists()) / _ARTISTS_A_REQUEST)


def collect(job: Job) -> Harvest:
    harvest, client = Harvest("listenbrainz"), job.client(HOST)
    if token := credential("LISTENBRAINZ_TOKEN"):
        client.authorize("Token", token)
    client.remedy = "Set LISTENBRAINZ_TOKEN to the token in your ListenBrainz settings."

    subjects = []
    for subject in job.artists():
        if subject.name and "mbid" in subject.ids:
            subjects.append(subject)
        else:
            harvest.tell(subject.label, "skipped", "run `bandkin fetch musicbrainz` for them first")

    batches = []
    for asked in tracked("ListenBrainz", list(chunks(subjects, _ARTISTS_A_REQUEST))):
        payload = {"artist_mbids": [subject.ids["mbid"] for subject in asked]}
        reply = client.saved(
            "/1/popularity/artist", payload=payload, lasting=False, read=client.read_json
        )
        by_id = {text(entry, "artist_mbid").lower(): entry for entry in entities(reply.value)}
        batch = BatchBuilder()
        for subject in asked:
            counts = {
                metric: count
                for metric, field in _METRICS.items()
                if (count := number(by_id.get(subject.ids["mbid"]), field)) is not None
            }
            for metric, count in counts.items():
                row = subject.row_in(batch)
                batch.add("metrics", artist=row, metric=metric, value=count, date=reply.day)
            detail = ", ".join(f"{n:,.0f} {name.partition('_')[2]}" for name, n in counts.items())
            harvest.tell(subject.name, "fetched" if counts else "not found", detail)
        batches.append(batch.build())
    harvest.deliver(batches, terms=TERMS)
    return harvest

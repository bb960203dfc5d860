"""An invented music scene: three genres of ten acts, each act related to the next."""

from dataclasses import dataclass, field
from itertools import product

GENRES = ("shoegaze", "afrobeat", "bluegrass")


@dataclass
class Act:
    number: int
    name: str
    genre: str
    description: str = ""
    aliases: list = field(default_factory=list)
    related: list = field(default_factory=list)
    title: str = ""
    listeners: int | None = None

    def __post_init__(self):
        self.title = self.title or self.name
        self.mbid = f"{self.number % 16:x}{self.number:07d}-0000-4000-8000-000000000000"
        self.item = f"Q{1000 + self.number}"
        self.spotify = f"{self.number:022d}"


class Scene:
    def __init__(self):
        words = product(("Amber", "Lunar", "Rusty"), "ABCDEFGHIJ")
        self.acts = [
            Act(n, f"{first} {letter}oom", GENRES[n // 10], listeners=100 * (n + 1))
            for n, (first, letter) in enumerate(words)
        ]
        for n, act in enumerate(self.acts):
            act.related = [self.acts[n // 10 * 10 + (n + 1) % 10]]

    def add(self, name, genre="polka", **details):
        self.acts.append(Act(len(self.acts), name, genre, **details))
        return self.acts[-1]

    def find(self, field, value):
        return next((act for act in self.acts if getattr(act, field) == value), None)

    def names(self, count=30):
        return [act.name for act in self.acts[:count]]

import csv
import importlib
import io
import itertools
import pkgutil
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

import bandkin
from bandkin import Catalog
from bandkin.cli.app import main
from bandkin.queries.references import starter_folder
from bandkin.sources.starter import FILES, reader
from bandkin.store.importing import store_deliveries

SERVICES = ("MUSICBRAINZ", "WIKIPEDIA", "LISTENBRAINZ", "SPOTIFY", "GENIUS", "LRCLIB", "YOUTUBE")
SERVICES += ("DISCOGS",)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever of our modules are loaded. With all of them
# loaded, its examples do not depend on which tests ran before.
for module in pkgutil.walk_packages(bandkin.__path__, "bandkin."):
    importlib.import_module(module.name)


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test may read or write the catalogue or caches of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BANDKIN_CATALOG", str(home / "catalog"))
        patch.setenv("BANDKIN_CACHE", str(home / "cache"))
        patch.setenv("BANDKIN_SIGN_INS", str(home / "sign-ins"))
        # Tests of the reference ask for one.
        patch.setenv("BANDKIN_REFERENCE", "none")
        # Nor may one reach a real service: nothing listens on this port.
        for service in SERVICES:
            patch.setenv(f"BANDKIN_{service}_URL", "http://127.0.0.1:9")
        yield


@pytest.fixture
def catalog(tmp_path):
    """An empty catalogue, the one that `run` uses."""
    (tmp_path / "catalog").mkdir()
    return Catalog(tmp_path / "catalog")


@pytest.fixture(scope="session")
def starter(private_home):
    """The whole starter, built once for all tests and the manual's examples: do not change it."""
    return Catalog(starter_folder())


@pytest.fixture(scope="session")
def families(tmp_path_factory, private_home):
    """A few of the starter's families, for tests that go through everyone: do not change it."""
    folder = tmp_path_factory.mktemp("families")
    stems = "blues", "brazil", "film-and-games", "korea"
    store_deliveries(folder, [reader.read(file for file in FILES if file.stem in stems)])
    return Catalog(folder)


@pytest.fixture
def write(tmp_path):
    """Write a text file and return its path."""
    numbers = itertools.count(1)

    def write(text, name=None):
        path = tmp_path / (name or f"table{next(numbers)}.csv")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        """Standard output, read as CSV."""
        assert self.code == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def run(catalog, capsys):
    """Run a command in this process, on the `catalog` fixture or on the one given."""

    def run(*arguments, on=catalog):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(["--catalog", str(on.folder), *map(str, arguments)])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run

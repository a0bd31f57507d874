import shutil

import pytest

from replay.store import Store
from tests.tui import shop
from tests.tui.driving import DB


@pytest.fixture(scope="session")
def _filled(tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / DB
    with Store(path) as store:
        shop.fill(store)
        shop.add_runs(store)
    return path


@pytest.fixture(autouse=True)
def store(_filled, _own_folder, monkeypatch):
    for name in ("NO_COLOR", "TEXTUAL_THEME"):
        monkeypatch.delenv(name, raising=False)
    shutil.copy(_filled, DB)
    with Store(DB) as store:
        yield store

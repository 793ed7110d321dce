import os

import pytest

from exactretarget.exports.lean import build
from tests.exports.tools import tool


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """One build serves every test, in all of xdist's workers."""
    tool("lean")
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        yield folder


@pytest.fixture(scope="module")
def program(cache):
    return build.program(print, modules=cache / "modules")


@pytest.fixture(scope="module")
def built(cache, program):
    """The checker's compiled modules."""
    return cache / "modules"

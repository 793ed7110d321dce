"""The outside programs that read our exports."""

import os
import shutil

import pytest

AWKWARD = ["<b>", "_$%\\", "[bold]", "-/", "|", "↓", "two\nlines"]


def tool(name):
    """Its path. Without it a test is skipped, except where REQUIRE_TOOLS is set, as .ci/run does."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(f"{name} is not on PATH")
    return path

"""Several inputs in one command: each gets its own line and status, whatever happens to the others."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from click.exceptions import Exit

from ..errors import BeyondReach, InputError, NotChecked
from . import render

DONE, NO, BAD_INPUT, UNDECIDED, CRASH = 0, 1, 2, 3, 70
VERDICTS = {"proved": DONE, "refuted": NO, "undecided": UNDECIDED}


class Batch:
    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.statuses: set[int] = set()

    def _fail(self, status: int, message: str, name: object) -> None:
        self.statuses.add(status)
        render.complain(message)
        if self.as_json:
            with suppress(InputError):  # standard output is full, and the error has been shown
                render.json_line({"error": message, "input": None if name is None else str(name)})

    def skip(self, name: object) -> None:
        self._fail(UNDECIDED, f"{name}: not finished, because of the interruption.", name)

    @contextmanager
    def input(self, name: object = None) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._fail(UNDECIDED if isinstance(error, BeyondReach) else BAD_INPUT, str(error), name)
        except NotChecked as limit:
            self._fail(UNDECIDED, f"{name}: not checked: {limit}. That does not make it invalid.", name)
        except BrokenPipeError:
            raise Exit(141) from None  # as a shell reports SIGPIPE
        except KeyboardInterrupt:
            raise Exit(130) from None  # click would exit with 1, which means "refuted"
        except Exit:
            raise
        except Exception as error:
            traceback.print_exc()
            self._fail(CRASH, f"exactretarget failed, through no fault of the input: {error!r}", name)

    def exit(self) -> Exit:
        return Exit(next((s for s in (CRASH, BAD_INPUT, UNDECIDED, NO) if s in self.statuses), DONE))

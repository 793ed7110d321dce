"""Where the certificate of a search goes, so that neither a file nor an earlier bound is lost."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import place
from ..formats import authorship, files
from ..search.attempt import Attempt
from . import operations
from .earlier import Earlier
from .problem import Problem
from .results import Result


class Destination:
    """A file that may not be replaced is refused at once, before the search is spent."""

    def __init__(self, path: Path, problem: Problem, inputs: Sequence[Path], force: bool) -> None:
        files.require_writable(path, [*inputs, *problem._inputs])
        self._path, self._problem, self._force, self._found = path, problem, force, files.contents(path)
        with place(problem._path):
            self._earlier = self._about_the_problem()

    def _about_the_problem(self) -> Earlier | None:
        if self._force or not self._found:
            return None
        if (checked := authorship.own_certificate(self._found)) is None:
            files.require_replaceable(self._path)
            return None
        earlier = Earlier(self._found, checked)
        return earlier if earlier.is_about(self._problem._source) else None

    def keep(self, attempt: Attempt) -> tuple[Result, Path]:
        """The checked result, joined with the earlier one, and where its certificate went."""
        path, source = self._path, self._problem._source
        with place(self._problem._path):
            attempt = self._earlier.joined(attempt, source) if self._earlier else attempt
            result = operations.conclude(self._problem, attempt)
        unsure = self._earlier is not None and self._earlier.incomparable(attempt, source)
        if self._found and not self._force and (attempt.interrupted or unsure):  # an accident must not cost a result
            stem = path.name.removesuffix(".json").removesuffix(".cert")
            result.certificate.save(path := path.with_name(f"{stem}.interrupted.cert.json"))
        else:
            result.certificate.save(path, force=self._force or files.contents(path) == self._found)
        return result, path

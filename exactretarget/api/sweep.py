"""sweep, and the table that it returns."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from ..errors import InputError, missing_extra, place
from ..formats import values
from ..notation.ranges import Interval
from . import operations
from .operations import Place
from .problem import Problem
from .results import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ..exports.report.sweep import Table
    from ..search.ledger import Question


class Row:
    """One problem of a sweep. It has a `result`, or else an `error`; and a `path`, if its certificate was written.

    `values` gives each varied key its value, as text. Over a range there is an `interval` instead, with `low`, `high`,
    `has_low` and `has_high`. A `sliver` is an interval somewhere inside which the result changes.
    """

    def __init__(self, values: dict[str, str], parameter: str = "", interval: Interval | None = None) -> None:
        self.values, self.interval, self.sliver = values, interval, False
        self.result: Result | None = None
        self.error: str | None = "not finished, because of the interruption"
        self.path: Path | None = None
        self._cause: Exception | None = None
        self._out_of_time = False
        self._text = interval.written(parameter) if interval else ", ".join(f"{k}={v}" for k, v in values.items())

    def _succeed(self, result: Result, path: Path | None = None) -> None:
        self.result, self.path, self.error = result, path, None

    def _fail(self, cause: Exception) -> None:
        ours = f"exactretarget failed, through no fault of the input: {cause!r}"
        self._cause, self.error = cause, str(cause) if isinstance(cause, InputError | OSError) else ours

    def __repr__(self) -> str:
        return f"<Row {self._text}: {self.error or repr(self.result)}>"


class Sweep(Sequence[Row]):
    """The rows of a sweep, in order. `print` gives the table, and `notes` says what may be amiss with it.

    >>> import exactretarget as er
    >>> problem = er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"], rule="optimal")
    >>> table = er.sweep(problem, {"rule": ["optimal"]})
    >>> table.to_csv().splitlines()[1], table.to_latex().splitlines()[0]
    ('optimal,2,2,2,2,,,', '\\\\begin{tabular}{lcc}')
    >>> table.to_dataframe().shape, table.plot().axes[0].get_ylabel()
    ((1, 8), 'rule')
    """

    def __init__(self, rows: Sequence[Row], parameter: str, question: "Question", notes: Sequence[str]) -> None:
        self._rows, self._parameter = list(rows), parameter.removeprefix("parameters.")
        self._asked, self.notes = question.has_verdict, list(notes)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        return self._rows[index]

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def _table(self) -> "Table":
        from ..exports.report.sweep import Line, Table

        lines = [
            Line(
                row.values,
                row.interval,
                row.sliver,
                None if row.result is None else row.result._checked,
                row.error or "",
                row.path.name if row.path else "",
            )
            for row in self
        ]
        return Table(lines, self._parameter, self._asked, self.notes)

    def to_dataframe(self) -> Any:
        """A pandas DataFrame with the columns of `to_csv`. Numbers stay exact, so use `astype(float)` to plot them."""
        try:
            from pandas import DataFrame
        except ImportError:
            raise missing_extra("to_dataframe", "pandas") from None
        return DataFrame(self._table.records, dtype=object).infer_objects()

    def to_csv(self) -> str:
        """The table as CSV. Text that a spreadsheet would run as a formula gets an apostrophe first."""
        from ..exports import spreadsheet

        return spreadsheet.written(self._table.records)

    def to_latex(self) -> str:
        """The table as a `tabular` environment, which needs amsmath and amssymb."""
        from ..exports.latex import sweep

        return sweep.render(self._table)

    def plot(self) -> Any:
        """A matplotlib figure of the degree and the tendency, by row or against the parameter."""
        from ..exports.plots import sweep

        return sweep.figure(self._table)

    def __str__(self) -> str:
        return self._table.text()

    def _repr_html_(self) -> str:
        from ..exports.templating import fill

        return fill("html/sweep.html.j2", {}, table=self._table)

    def __repr__(self) -> str:
        return f"<Sweep of {len(self)} rows>"


def require_one_way(vary: object, over: object, dashes: str = "") -> None:
    if bool(vary) == bool(over):
        raise InputError(f"give either {dashes}vary, for a row per value, or {dashes}over, to cut a parameter's range.")


def _listed(vary: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    found = {}
    for key, given in values.table(vary).items():
        with place(key):
            found[key] = values.sequence(given)
            if not found[key]:
                raise InputError("the list is empty. Give it some values.")
    return found


def sweep(
    problem: Problem | Place,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    over: str | None = None,
    n: Any = None,
    claim: str = "retargetable",
    timeout: float = 30,
    executor: "Executor | None" = None,
) -> Sweep:
    """`certify` for each combination of the values that `vary` gives some dotted keys, or `over` a free parameter.

    Over a parameter, its range is cut where the result changes. Each row's lower bounds then hold at every value in its
    interval, and its upper bounds at the values in `result.bounded_at`. `timeout` is for each search. A row that fails
    has an `error`, and Ctrl-C returns the rows so far.

    >>> import exactretarget as er
    >>> problem = er.Problem(outcomes=["x", "y", "z"], A=["x"], B=["y", "z"])
    >>> print(er.sweep(problem, {"rule": ["optimal", "uniform"]}))
    rule     degree  tendency
    optimal  2       2
    uniform  inf     inf
    """
    from .interruption import Interruption
    from .sweeping import Sweeper

    require_one_way(vary, over)
    question = operations.question(n, claim, timeout)
    with place("vary"):
        listed = _listed(vary or {})

    read = partial(operations.loaded, problem, None)
    with Interruption(None) as interruption:
        sweeper = Sweeper(read, question, timeout, interruption, lambda p: executor and operations.workers(executor, p))
        sweeper.over(over) if over else sweeper.vary(listed)
    return Sweep(sweeper.rows, over or "", question, sweeper.remarks)

"""The one boundary between the kernel's fractions and flint's, for linear systems."""

from collections.abc import Mapping, Sequence

from flint import fmpq, fmpq_mat

from ..kernel.numbers import Number, ratio


def solve(rows: Sequence[Mapping[int, Number]], right: Sequence[Sequence[Number]]) -> list[tuple[Number, ...]]:
    """x with x = rows·x + right, where `rows` is sparse and x has a column for each of right's."""
    matrix = fmpq_mat(len(rows), len(rows))
    for i, row in enumerate(rows):
        matrix[i, i] = 1
        for j, value in row.items():
            matrix[i, j] -= fmpq(value.numerator, value.denominator)
    found = matrix.solve(fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in right]))
    return [tuple(ratio(int(x.p), int(x.q)) for x in row) for row in found.tolist()]

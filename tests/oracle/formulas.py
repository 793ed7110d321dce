"""A problem file's formula, run by Python itself on exact numbers. Only formulas that tests write come here."""

import ast
from fractions import Fraction

from tests.oracle import Model


class _Exact(ast.NodeTransformer):
    def visit_BinOp(self, node):
        self.generic_visit(node)
        node.left = ast.Call(ast.Name("Fraction", ast.Load()), [node.left], [])
        return node


def as_function(problem):
    """The same problem, with a function in the formula's place. It has no exp, log or root."""
    model = Model({**problem, "rule": "uniform"})
    code = compile(
        ast.fix_missing_locations(_Exact().visit(ast.parse(problem["rule"]["formula"], mode="eval"))), "", "eval"
    )

    def f(X, u):
        sets = {"X": X, "A": model.A, "B": model.B, "C": model.C}
        names = {name: [u[o] for o in model.C if o in members] for name, members in sets.items()}
        return Fraction(eval(code, {**names, **u.outcomes, "Fraction": Fraction}))

    return {**problem, "rule": f}

"""Running a user's function f(X, u) in real arithmetic, at a point or on unknowns.

`watching` rewrites the user's code so that each value passes through a `Run`. An exact run puts exact numbers and
stand-ins in the place of floats and float functions. A plain run changes nothing, and `replay` compares the two.
"""

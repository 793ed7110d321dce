"""Decide in exact arithmetic whether a decision rule is n-retargetable (arXiv:2206.13477).

What `__all__` lists is public. The subpackages are internal.
"""

from . import rules
from .api.operations import certify, check, export, orbit
from .api.priors import Chance, Estimate, Power, chance, power
from .api.problem import Problem, load
from .api.results import Certificate, Orbit, Result
from .api.sweep import Sweep, sweep
from .errors import InputError, InvalidCertificate, NotChecked

__all__ = [
    "Certificate",
    "Chance",
    "Estimate",
    "InputError",
    "InvalidCertificate",
    "NotChecked",
    "Orbit",
    "Power",
    "Problem",
    "Result",
    "Sweep",
    "certify",
    "chance",
    "check",
    "export",
    "load",
    "orbit",
    "power",
    "rules",
    "sweep",
]

"""Decide in exact arithmetic whether a decision rule is n-retargetable (arXiv:2206.13477).

What `__all__` lists is public. The subpackages are internal.
"""

from . import rules
from .api.operations import certify, check, export, orbit
from .api.problem import Problem, load
from .api.results import Certificate, Orbit, Result
from .errors import InputError, InvalidCertificate, NotChecked

__all__ = [
    "Certificate",
    "InputError",
    "InvalidCertificate",
    "NotChecked",
    "Orbit",
    "Problem",
    "Result",
    "certify",
    "check",
    "export",
    "load",
    "orbit",
    "rules",
]

"""The trusted checker: standard library only, no search, no floats.

Start reading at `check.py`. `docs/certificates.md` specifies the same thing in prose.
"""

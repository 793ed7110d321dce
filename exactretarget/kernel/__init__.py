"""The trusted checker: standard library only, no search, no floats.

Start reading at `check.py`. `decode/` turns JSON into the types that the rest is about, and `docs/certificates.md`
specifies the same thing in prose.
"""

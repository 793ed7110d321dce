"""--rule FILE.py:FUNCTION, the only place where a user's file is run."""

import sys
import traceback
import types
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from ...errors import InputError, place, unknown
from ...formats.files import read_bytes


class RuleFile:
    """The named function. It carries its source, so that another process can run it too."""

    def __init__(self, argument: str) -> None:
        file, _, self.__name__ = argument.rpartition(":")
        if not file or not self.__name__.isidentifier():
            raise InputError(f"--rule: found {argument!r}. Name a file and a function, as in rules.py:reluctant.")
        self.path = Path(file)
        self.home, self.folder = Path.cwd(), self.path.resolve().parent  # a worker's current folder is another
        with place(self.path):
            self._source = read_bytes(self.path)

    @cached_property
    def __wrapped__(self) -> Callable[..., Any]:
        """Loaded at first use, which puts the file's own code under the time limit."""
        module = types.ModuleType(f"exactretarget_rule_{self.path.stem}")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module
        # As for a script, its neighbours come before any other module of their name.
        sys.path[:] = [str(self.folder), *(entry for entry in sys.path if entry != str(self.folder))]
        try:
            exec(compile(self._source, str(self.path), "exec"), vars(module))
        except (Exception, SystemExit) as error:
            lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(self.path)]
            line = lines[-1] if lines else getattr(error, "lineno", 1)
            cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            raise InputError(f"{self.path}, line {line}: loading it raised {cause}. Mend the file.") from None
        functions = {name: value for name, value in vars(module).items() if callable(value)}
        if self.__name__ not in functions:
            with place(self.path):
                raise unknown("function", self.__name__, functions)
        if isinstance(functions[self.__name__], type):
            raise InputError(f"{self.path}: {self.__name__} is a class. Name a function, or an instance of it.")
        return functions[self.__name__]  # type: ignore[no-any-return]

    def __call__(self, X: object, u: object) -> Any:
        return self.__wrapped__(X, u)

    def __getstate__(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "__wrapped__"}

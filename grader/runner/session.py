"""Collects checks once and runs them for file after file. All of pytest's private API is here."""

import ast
import copy
import inspect
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pytest
from _pytest.assertion import util
from _pytest.assertion.rewrite import rewrite_asserts
from _pytest.config import _prepareconfig

from grader.files import read_text
from grader.i18n import _
from grader.result import Wording

# Reporting and configuration are ours. Each plugin left out also shortens the start.
_UNUSED_PLUGINS = """
    terminal terminalprogress debugging capture legacypath pastebin junitxml doctest cacheprovider
    setuponly setupplan stepwise unraisableexception threadexception warnings logging faulthandler
    subtests
"""
_AMBIENT = ("PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTEST_DEBUG")
_LABEL = re.compile(r"^(en|fr) ?: *", re.MULTILINE)
_MARKS = ("private", "weight", "parametrize", "usefixtures")


class Check(NamedTuple):
    name: str
    label: Wording
    weight: float
    private: bool
    item: Any

    def definitions(self) -> set[str]:
        """The dotted names, in checks.py, of this check and of the fixtures that it uses."""
        fixtures = self.item._fixtureinfo.name2fixturedefs.values()
        functions = [self.item.function, *(each.func for same in fixtures for each in same)]
        path = self.name.partition("[")[0].replace("::", ".")
        return {path, *(function.__qualname__ for function in functions)}


class _Checks(pytest.Module):
    """Loaded with no import: every exercise has a checks.py, and none should leave a .pyc."""

    def _getobj(self) -> ModuleType:
        source = read_text(self.path)
        tree = ast.parse(source, self.path)
        rewrite_asserts(tree, source.encode(), str(self.path), self.config)
        module = ModuleType(f"checks_{id(self)}")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module
        exec(compile(tree, self.path, "exec", dont_inherit=True), vars(module))
        return module


class Session:
    def __init__(self, plugin: object) -> None:
        here = os.path.dirname(__file__)
        arguments = [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
        arguments += ["--disable-plugin-autoload", "--noconftest", "--assert=plain"]
        arguments += ["-c", os.devnull, "--rootdir", here, here]
        ambient = {name: os.environ.pop(name) for name in _AMBIENT if name in os.environ}
        try:
            self._config = _prepareconfig(arguments, [plugin])
        finally:
            os.environ.update(ambient)
        self._config.addinivalue_line("markers", "private: no feedback shows this check")
        self._config.addinivalue_line("markers", "weight(n): this check counts n times")
        self._session = pytest.Session.from_config(self._config)
        self._config._do_configure()
        self._config.hook.pytest_sessionstart(session=self._session)
        self._modules = 0
        self.comparison: tuple[str, Any, Any] | None = None
        """The operator and operands of the last `assert` that failed."""

    def collect(self, path: Path) -> list[Check]:
        """The checks of a file, private ones last: the child cannot carry their inputs over."""
        self._modules += 1
        module = _Checks.from_parent(self._session, path=path, nodeid=f"checks{self._modules}")
        checks = [_describe(item) for item in _items(module)]
        return sorted(checks, key=lambda check: check.private)

    def run(self, check: Check, following: Check | None) -> None:
        """Raises what the check raises. With no `following`, ends every fixture."""
        item = check.item
        callspec = getattr(item, "callspec", None)
        pristine = callspec and dict(callspec.params)
        if callspec:  # a check may change its parameters, and will run again
            callspec.params.update(copy.deepcopy(pristine))
        item._initrequest()
        self.comparison = None
        outer, util._reprcompare = util._reprcompare, self._note_comparison
        try:
            self._session._setupstate.setup(item)
            item.runtest()
        except pytest.FixtureLookupError as error:
            problem = _("There is no fixture `{name}`. Correct the check's parameters.")
            raise NameError(problem.format(name=error.argname)) from None
        finally:
            util._reprcompare = outer
            if callspec:
                callspec.params.update(pristine)
            self._session._setupstate.teardown_exact(following and following.item)
            item.funcargs = None

    def end_file(self) -> None:
        self._session._setupstate.teardown_exact(None)

    def close(self) -> None:
        self._config._ensure_unconfigure()

    def _note_comparison(self, operator: str, left: object, right: object) -> str:
        self.comparison = (operator, _unwrap_approx(left), _unwrap_approx(right))
        return ""


def _items(node: Any) -> list[Any]:
    if isinstance(node, pytest.Item):
        return [node]
    return [item for child in node.collect() for item in _items(child)]


def _unwrap_approx(value: Any) -> object:
    return value.expected if type(value).__name__.startswith("Approx") else value


def _weight(item: Any) -> float:
    match item.get_closest_marker("weight", pytest.mark.weight(1).mark).args:
        case [int(weight) | float(weight)] if 0 < weight < 1e9:
            return float(weight)
    raise ValueError(
        _("The weight of {check} must be a number above zero, as in `weight(2)`.").format(
            check=item.originalname
        )
    )


def _describe(item: Any) -> Check:
    # A misspelt `private` would publish the check, and a `skip` would be ignored.
    for mark in item.iter_markers():
        if mark.name not in _MARKS:
            raise ValueError(
                _("{check} has the unknown mark `{mark}`. Use: {marks}.").format(
                    check=item.originalname, mark=mark.name, marks=", ".join(_MARKS)
                )
            )
    plain, *by_language = _LABEL.split(inspect.getdoc(item.obj) or "")
    label = dict(zip(by_language[::2], by_language[1::2], strict=True))
    label = label or {"": plain or item.originalname.removeprefix("test_").replace("_", " ")}
    return Check(
        name=item.nodeid.partition("::")[2],
        label={code: " ".join(text.split()) for code, text in label.items()},
        weight=_weight(item),
        private=item.get_closest_marker("private") is not None,
        item=item,
    )

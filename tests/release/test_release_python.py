"""Every public Python name of the release, as python.txt records it."""

import dataclasses
import inspect
import math
import re
from functools import cached_property, reduce

import pytest
from release_tools import recorded

import gadgetry
import gadgetry.plugin

Parameter = inspect.Parameter
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
# Some attributes exist only on an instance.
INSTANCES = {
    "Cnf": lambda: gadgetry.plugin.Cnf(),
    "Encoding": lambda: _encoding(),
    "FileBody": lambda: gadgetry.plugin.FileBody([(1, "line")]),
    "InputError": lambda: gadgetry.InputError("cause"),
}


def _encoding():
    class Bare(gadgetry.plugin.Board):
        puzzle = "bare"
        faults = from_file = file_lines = paint = text = None

    class Empty(gadgetry.plugin.Encoding):
        marks = None

    return Empty(Bare(1, 1))


def find(name):
    return reduce(getattr, name.split(".")[1:], gadgetry)


def owner_and_member(name):
    owner, _, member = name.rpartition(".")
    return find(owner), member


def value_of(text):
    """A value that the record spells in Python."""
    plugin = gadgetry.plugin
    return eval(text, {"inf": math.inf, "Side": plugin.Side, "Symmetry": plugin.Symmetry})


def parameters_of(function):
    """Its parameters, with the value that a dataclass's default factory makes."""
    found = dict(inspect.signature(function).parameters)
    if dataclasses.is_dataclass(function):
        for field in dataclasses.fields(function):
            if field.name in found and field.default_factory is not dataclasses.MISSING:
                found[field.name] = found[field.name].replace(default=field.default_factory())
    return list(found.values())


def is_required(parameter):
    return parameter.default is Parameter.empty and parameter.kind not in VARIADIC


def assert_same_value(value, released):
    assert value == released
    assert isinstance(value, bool) == isinstance(released, bool)


def assert_takes(parameters, signature):
    """Every call that fits the released signature means the same. Names with _ are internal."""
    released = parameters_of(value_of(f"lambda {signature[1:-1]}: None"))
    if any(p.name.startswith("_") and is_required(p) for p in released):
        # Only the package can make one, so its internal parameters are free to change.
        parameters = [p for p in parameters if not p.name.startswith("_")]
        released = [p for p in released if not p.name.startswith("_")]
    places = [p.name for p in parameters if p.kind in POSITIONAL]
    by_name = {p.name: p for p in parameters}
    has_passed_internal = False
    for place, old in enumerate(released):
        if old.name.startswith("_"):
            has_passed_internal = True
            continue
        assert old.name in by_name, f"the parameter {old.name} is gone"
        new = by_name.pop(old.name)
        assert new.kind in (old.kind, Parameter.POSITIONAL_OR_KEYWORD), f"{old.name} is {new.kind}"
        assert (new.kind in VARIADIC) == (old.kind in VARIADIC)
        if old.kind in POSITIONAL and not has_passed_internal:
            assert places.index(old.name) == place, f"the parameter {old.name} has moved"
        if old.default is not Parameter.empty:
            assert_same_value(new.default, old.default)
    assert [name for name, p in by_name.items() if is_required(p)] == []


def check_callable(name, signature):
    assert_takes(parameters_of(find(name)), signature)


def check_class(name, signature):
    assert inspect.isclass(find(name))
    if signature:
        check_callable(name, signature)


def check_method(name, signature):
    assert inspect.isfunction(inspect.getattr_static(*owner_and_member(name)))
    assert_takes(parameters_of(find(name))[1:], signature)


def check_class_method(name, signature):
    assert isinstance(inspect.getattr_static(*owner_and_member(name)), classmethod | staticmethod)
    check_callable(name, signature)


def check_attributes(name, members):
    """A field, a property and a plain attribute read alike, so one may become another."""
    owner = find(name)
    declared = {key for base in owner.__mro__ for key in inspect.get_annotations(base)}
    if owner.__name__ in INSTANCES:
        owner = INSTANCES[owner.__name__]()
    for member in members.split():
        if member not in declared:
            found = inspect.getattr_static(owner, member)
            assert isinstance(found, property | cached_property) or not callable(found), member


def check_value(name, text):
    assert_same_value(find(name), value_of(text))


def check_alias(name, _):
    assert find(name) is not None


def check_fields(name, members):
    released = members.split()
    assert [f.name for f in dataclasses.fields(find(name)) if f.name in released] == released


def check_frozen_fields(name, members):
    """Users hash these, and a frozen dataclass can only extend a frozen one."""
    check_fields(name, members)
    assert find(name).__dataclass_params__.frozen


def check_tuple(name, members):
    """One more field would break a program that unpacks it."""
    assert issubclass(find(name), tuple)
    assert list(find(name)._fields) == members.split()


def check_bases(name, bases):
    for base in bases.split():
        assert issubclass(find(name), find(base) if "." in base else value_of(base))


def check_abstract(name, members):
    """A new abstract member would break every subclass that users have."""
    assert set(getattr(find(name), "__abstractmethods__", ())) <= set(members.split())


def check_same(name, other):
    assert find(name) is find(other)


CHECKS = {
    "abstract": check_abstract,
    "alias": check_alias,
    "attributes": check_attributes,
    "bases": check_bases,
    "class": check_class,
    "classmethod": check_class_method,
    "fields": check_fields,
    "frozen-fields": check_frozen_fields,
    "function": check_callable,
    "method": check_method,
    "same": check_same,
    "tuple": check_tuple,
    "value": check_value,
}
FACTS = [[*line.split(" ", 2), ""][:3] for line in recorded("python.txt")]


@pytest.mark.parametrize(("name", "kind", "detail"), FACTS, ids=[f"{n}-{k}" for n, k, _ in FACTS])
def test_name_is_as_released(name, kind, detail):
    owner, member = owner_and_member(name)
    if inspect.ismodule(owner):
        assert member in owner.__all__
    CHECKS[kind](name, detail)


def test_version_does_not_go_back():
    numbers = re.match(r"(\d+)\.(\d+)\.(\d+)", gadgetry.__version__).groups()
    assert tuple(map(int, numbers)) >= (0, 1, 0)


def test_kit_takes_its_type_of_cell():
    assert gadgetry.plugin.Kit[str].__origin__ is gadgetry.plugin.Kit


def test_link_body_gives_walls():
    """Their class has no public name, but a plug-in with rooms reads its fields."""
    walls = gadgetry.plugin.LinkBody("g8").walls(gadgetry.plugin.Grid(2, 2))
    assert (list(walls.right), list(walls.below)) == ([1, 1, 0, 1], [0, 1, 1, 1])

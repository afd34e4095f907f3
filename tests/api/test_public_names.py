"""The names that the package offers, which are imported when they are first used."""

import ast

from conftest import ROOT

import gadgetry


def test_the_public_names_are_those_of_the_stub():
    stub = ast.parse((ROOT / "api" / "__init__.pyi").read_text())
    imports = (node for node in stub.body if isinstance(node, ast.ImportFrom))
    # A type checker exports a name from a stub only in the form "name as name".
    exported = [x.name for node in imports for x in node.names if x.asname == x.name]
    assert "solve" in exported
    assert sorted(gadgetry.__all__) == sorted(exported)


def test_every_public_name_exists():
    assert [name for name in gadgetry.__all__ if not getattr(gadgetry, name).__doc__] == []

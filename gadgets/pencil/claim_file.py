"""Reading what is claimed of a gadget: its states, and their fillings and connections."""

from collections.abc import Sequence
from math import prod

from gadgetry.gadgets.claims import (
    States,
    claim_of_expression,
    claim_of_table,
    combinations_of,
    refuse_continued_comments,
    without_comment,
)
from gadgetry.gadgets.pencil.gadget import Case, Claim, Gadget, Partition, Port
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.limits import refuse_above
from gadgetry.support.toml_files import TomlTable

KEYS = ("claim", "table", "must", "may", "fillings", "connects", "cases", "assume")
_MOST_COMBINATIONS = 65_536
_MOST_FILLINGS = 10_000


def read_claim(table: TomlTable, gadget: Gadget) -> Claim | None:
    is_strict = table.entries["format"] != 1
    refuse_continued_comments(table)
    stated = [key for key in ("claim", "table", "must", "may") if key in table.entries]
    if len(stated) > 1 and stated != ["must", "may"]:
        raise table.error(stated[1], f"give either '{stated[0]}' or '{stated[1]}', not both")
    sets = {key: _states(table, key, gadget, is_strict) for key in stated}
    both = sets.get("claim", sets.get("table"))
    must, may = sets.get("must", both), sets.get("may", both)
    if must is not None and may is not None and (barred := must - may):
        example = gadget.said(min(barred))
        raise table.error("must", f"{example} must be possible, and yet may not be")
    cases = [_case(table, gadget)] if {"fillings", "connects"} & table.entries.keys() else []
    for each in table.tables("cases"):
        each.allow_only(("when", "fillings", "connects"))
        each.required("when", str)
        cases.append(_case(each, gadget))
    claim = Claim(must, may, tuple(cases)) if stated or cases else None
    return _assuming(table, gadget, claim) if "assume" in table.entries else claim


def _assuming(table: TomlTable, gadget: Gadget, claim: Claim | None) -> Claim:
    if claim is None:
        raise table.error("assume", "an assumption needs a claim")
    kept = _states(table, "assume", gadget, is_strict=True)
    must = claim.must and claim.must & kept
    cases = [case._replace(states=case.states and case.states & kept) for case in claim.cases]
    if not kept or (claim.must and not must) or any(x.states == frozenset() for x in cases):
        raise table.error("assume", "the assumption rules out all that is claimed to be possible")
    excluded = frozenset(combinations_of(gadget.fields)) - kept
    may = None if claim.may is None else claim.may | excluded
    lines = map(without_comment, table.required("assume", str).splitlines())
    return Claim(must, may, tuple(cases), " ".join(" ".join(lines).split()), excluded)


def _states(table: TomlTable, key: str, gadget: Gadget, is_strict: bool) -> frozenset[States]:
    with table.blaming(key):
        what = "combinations of the ports' states (name the states to make fewer)"
        refuse_above(_MOST_COMBINATIONS, prod(each.state_count for each in gadget.readings), what)
        if key == "table":
            return claim_of_table(table.rows(key), gadget.fields)
        expression = table.required(key, str)
        states = claim_of_expression(expression, gadget.fields, is_strict=is_strict)
        if key == "must" and not states and without_comment(expression).strip().lower() != "false":
            raise InputError("no combination of states meets 'must', so it asks for nothing")
        return states


def _case(table: TomlTable, gadget: Gadget) -> Case:
    ports = gadget.ports
    states = _states(table, "when", gadget, True) if "when" in table.entries else None
    if states is not None and not states:
        raise table.error("when", "no state of the ports meets this")
    fillings = table.optional("fillings", int)
    if fillings is not None and not 1 <= fillings <= _MOST_FILLINGS:
        raise table.error("fillings", f"'fillings' is from 1 to {_MOST_FILLINGS:,}")
    with table.blaming("connects"):
        connects = frozenset(_partition(text, ports) for text in table.several("connects", str))
    if fillings is None and not connects:
        raise table.error("when", "a case needs 'fillings' or 'connects'")
    return Case(states, fillings, connects or None)


def _partition(text: str, ports: Sequence[Port]) -> Partition:
    """Groups are parted by bars. A port that is left out is connected to no other."""
    names, listed = [port.name for port in ports], text.replace("|", " ").split()
    for name in listed:
        if name not in names or listed.count(name) > 1:
            cause = f"'connects' may name each port once, and {quoted(name)} is not one, or twice"
            raise InputError(cause)
    groups = [group.split() for group in text.split("|") if group.strip()]
    return frozenset(map(frozenset, [*groups, *([name] for name in names if name not in listed)]))

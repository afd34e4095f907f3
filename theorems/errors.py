"""The two ways in which a set gives no theorem."""


class Beyond(Exception):
    """The set's scheme, or a rule of its puzzle, is one for which no proof is written."""


class NoProof(Exception):
    """A gadget could not be shown to do its part."""

"""Gadgetry runs puzzle hardness proofs.

The names in ``__all__`` and in ``gadgetry.plugin.__all__`` are the public interface. All else is
internal.
"""

import lazy_loader

from gadgetry import _builtins

__version__ = "0.2.0"

# The names are listed in __init__.pyi. Solving a puzzle should not pay for importing networkx.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_builtins.register_all()

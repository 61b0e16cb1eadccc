"""How far a value looks like what its field holds, by specifications and by statistics of a catalog."""

from engine.metadata.validation.reference import KINDS, Reference
from engine.metadata.validation.scoring import Validated, Validation
from engine.metadata.validation.specification import load_validation
from engine.metadata.validation.storing import load_reference

__all__ = ["KINDS", "Reference", "Validated", "Validation", "load_reference", "load_validation"]

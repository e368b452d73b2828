"""The block tree to the model, for specs in the oneAPI and Khronos styles."""

from syclspec.extract.reader import read_spec
from syclspec.extract.spec import Listing, Spec, Version

__all__ = ["Listing", "Spec", "Version", "read_spec"]

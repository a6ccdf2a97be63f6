"""What is never stored or served, from a folder, a clone or history alike.

Every file passes through `masked` before it is stored or shown: `paths` knows files that are left out or hold
only secrets, and the other modules find the stretches of text that a mask takes the place of.
"""

from symhive.base.privacy.files import (
    holds_a_home,
    masked,
    read_regular,
    read_storable,
    real_path_inside,
    storable,
    without_secrets,
)
from symhive.base.privacy.masks import MASK, MaskedText, holds_mask
from symhive.base.privacy.paths import SECRET_FOLDERS, SkippedError, check_path, is_env_file

__all__ = [
    "MASK",
    "SECRET_FOLDERS",
    "MaskedText",
    "SkippedError",
    "check_path",
    "holds_a_home",
    "holds_mask",
    "is_env_file",
    "masked",
    "read_regular",
    "read_storable",
    "real_path_inside",
    "storable",
    "without_secrets",
]

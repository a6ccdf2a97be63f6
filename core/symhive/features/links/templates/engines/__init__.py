"""One file for each template engine. The engines that they define are discovered automatically."""

import pkgutil
from importlib import import_module

from symhive.features.links.templates.engine import Engine

_DEFINED = dict.fromkeys(
    value
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for value in vars(import_module(module.name)).values()
    if isinstance(value, Engine)
)
ENGINES = sorted(_DEFINED, key=lambda engine: engine.is_last_resort)

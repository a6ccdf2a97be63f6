"""One file for each framework. The descriptions that they hold are discovered automatically."""

import pkgutil
from importlib import import_module

from symhive.features.links.messages.framework import Framework

FRAMEWORKS: list[Framework] = [
    value
    for module in pkgutil.iter_modules(__path__, f"{__name__}.")
    for value in vars(import_module(module.name)).values()
    if isinstance(value, Framework)
]

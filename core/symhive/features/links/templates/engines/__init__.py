"""One file for each template engine. The engines that they define are discovered automatically."""

from symhive.base.discovery import defined_in
from symhive.features.links.templates.engine import Engine

ENGINES = sorted(defined_in(__name__, Engine), key=lambda engine: engine.is_last_resort)

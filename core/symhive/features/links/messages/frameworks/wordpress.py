"""WordPress's actions and filters."""

from symhive.features.links.messages.framework import Argument, Framework
from symhive.features.links.messages.keys import Text
from symhive.features.links.messages.places import Call
from symhive.features.links.messages.rules import passes, sends
from symhive.model.language import words

HOOKS = Framework(
    "wordpress",
    "event",
    words("php"),
    (
        passes(Call("add_action add_filter"), Text(is_wrapped=True), Argument(1)),
        sends(Call("do_action do_action_ref_array apply_filters apply_filters_ref_array"), Text(is_wrapped=True)),
    ),
)

"""Action Mailer: `UserMailer.welcome(user).deliver_later` runs the instance method `welcome`."""

from collections.abc import Iterator

from symhive.extract.routes.written import site_ending
from symhive.features.links.messages.framework import Framework, Key, Site
from symhive.features.links.messages.keys import Itself, NamedKey, Receiver, key_of
from symhive.features.links.messages.origins import Named
from symhive.features.links.messages.places import Call, Found, Methods
from symhive.features.links.messages.rules import marks, sends
from symhive.model.language import words
from symhive.resolve.values import Instance, Want, symbols_of


class Action(NamedKey):
    def read(self, site: Site) -> Iterator[Key]:
        if action := site_ending(site.file, site.call.receiver_end):
            mailers = Receiver(through="with").named(Site(site.graph, site.file, Found(action.call)))
            for mailer in filter(None, (each.symbol for each in mailers)):
                method = site.graph.meanings.our_member(Instance(mailer), action.name, Want.CALL)
                yield from (key_of(Named(each.name, each)) for each in symbols_of(method))


MAILERS = Framework(
    "mailer",
    "task",
    words("ruby"),
    (
        marks(Methods("Mailer", r"Mailer\.\w+$"), Itself()),
        sends(Call("deliver_later deliver_later! deliver_now deliver_now! deliver"), Action()),
    ),
)

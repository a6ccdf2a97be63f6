"""The resolver, written once for all languages. It works out only what it is asked."""

from symhive.graph.access import MemberAccess
from symhive.graph.binder import Binder
from symhive.graph.callbacks import Callbacks
from symhive.graph.calls import Calls
from symhive.graph.expressions import Expressions
from symhive.graph.extensions import Extensions
from symhive.graph.files import scopes_of, syntax_of
from symhive.graph.guesses import Guesses
from symhive.graph.hierarchy import Hierarchy
from symhive.graph.library import Libraries
from symhive.graph.linkage import Linkage
from symhive.graph.memory import Memory
from symhive.graph.modules import Modules
from symhive.graph.names import Names
from symhive.graph.overloads import Overloads
from symhive.graph.project import Project
from symhive.graph.types import Types
from symhive.graph.variables import Variables
from symhive.view.view import Change, View


class Resolver:
    # For the languages' own rules, which are loaded before the modules that define these.
    syntax_of = staticmethod(syntax_of)
    scopes_of = staticmethod(scopes_of)

    def __init__(self, view: View) -> None:
        self.view = view
        self.project = Project(view)
        self.memory = Memory()
        self.names = Names(self)
        self.modules = Modules(self)
        self.linkage = Linkage(self)
        self.members = MemberAccess(self)
        self.hierarchy = Hierarchy(self)
        self.types = Types(self)
        self.variables = Variables(self)
        self.expressions = Expressions(self)
        self.calls = Calls(self)
        self.overloads = Overloads(self)
        self.libraries = Libraries(self)
        self.callbacks = Callbacks(self)
        self.extensions = Extensions(self)
        self.guesses = Guesses(self)
        self.binder = Binder(self)

    def advance(self, changes: list[Change]) -> None:
        # Inference reads bodies (what a function returns, what a field is given), so any change to code
        # can change any answer.
        is_outdated = self.project.is_outdated_by(changes)
        if is_outdated:
            self.project = Project(self.view)
        if is_outdated or any(file.content.language for change in changes for file in change if file):
            self.memory.answers.clear()

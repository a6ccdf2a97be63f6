"""The resolver, written once for all languages. It works out only what it is asked."""

from symhive.resolve.binder import Binder
from symhive.resolve.callbacks import Callbacks
from symhive.resolve.calls import Calls
from symhive.resolve.expressions import Expressions
from symhive.resolve.extensions import Extensions
from symhive.resolve.frameworks import Frameworks
from symhive.resolve.guesses import Guesses
from symhive.resolve.hierarchy import Hierarchy
from symhive.resolve.library import Libraries
from symhive.resolve.linkage import Linkage
from symhive.resolve.member_access import MemberAccess
from symhive.resolve.modules import Modules
from symhive.resolve.overloads import Overloads
from symhive.resolve.project import Project
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import Memory
from symhive.resolve.scope_lookup import ScopeLookup
from symhive.resolve.types import Types
from symhive.resolve.variables import Variables
from symhive.snapshot.view import View


class Resolver:
    def __init__(self, view: View) -> None:
        self.view = view
        self.project = view.derived(Project)
        self.memory = Memory()
        self.names = ScopeLookup(self)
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
        self.frameworks = Frameworks(self)
        self.guesses = Guesses(self)
        self.binder = Binder(self)
        self.questions = Questions(self)

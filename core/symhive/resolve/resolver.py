"""The resolver, written once for all languages. It works out only what it is asked."""

from symhive.base.lazy import lazy
from symhive.resolve.access import Access
from symhive.resolve.binder import Binder
from symhive.resolve.call_sites import CallSites
from symhive.resolve.callbacks import Callbacks
from symhive.resolve.calls import Calls
from symhive.resolve.configuration import Configuration
from symhive.resolve.evidence import (
    Frame,
    GuessedCalls,
    GuessedExpressions,
    GuessedExtensions,
    GuessedNames,
    GuessedVariables,
)
from symhive.resolve.expressions import Expressions
from symhive.resolve.extensions import Extensions
from symhive.resolve.frameworks import Frameworks
from symhive.resolve.function_types import FunctionTypes
from symhive.resolve.generics import Generics
from symhive.resolve.guesses import Guesses
from symhive.resolve.hierarchy import Hierarchy
from symhive.resolve.library import Libraries
from symhive.resolve.limits import MAX_REACH
from symhive.resolve.linkage import Linkage
from symhive.resolve.member_access import MemberAccess
from symhive.resolve.modules import Modules
from symhive.resolve.overloads import Overloads
from symhive.resolve.project import Project
from symhive.resolve.questions import Questions
from symhive.resolve.remembering import Memory
from symhive.resolve.scope_lookup import ScopeLookup
from symhive.resolve.suiting import Suiting
from symhive.resolve.types import Types
from symhive.resolve.usage import Usage
from symhive.resolve.variables import Variables
from symhive.resolve.verdicts import Verdicts
from symhive.snapshot.view import View


class Resolver:
    def __init__(self, view: View, memory: Memory | None = None) -> None:
        self.view = view
        self.project = view.derived(Project)
        self.memory = memory or Memory()
        self.names = ScopeLookup(self)
        self.modules = Modules(self)
        self.linkage = Linkage(self)
        self.members = MemberAccess(self)
        self.hierarchy = Hierarchy(self)
        self.types = Types(self)
        self.variables = Variables(self)
        self.expressions = Expressions(self)
        self.calls = Calls(self)
        self.generics = Generics(self)
        self.function_types = FunctionTypes(self)
        self.suiting = Suiting(self)
        self.access = Access(self)
        self.overloads = Overloads(self)
        self.libraries = Libraries(self)
        self.callbacks = Callbacks(self)
        self.extensions = Extensions(self)
        self.frameworks = Frameworks(self)
        self.guesses = Guesses(self)
        self.binder = Binder(self)
        self.questions = Questions(self)

    @lazy
    def guesser(self) -> "Guesser":
        return Guesser(self, MAX_REACH)


class Guesser(Resolver):
    """A second resolver, for the calls in untyped code that the first leaves open. Its answers are never proof.

    It also takes as evidence what callers pass, which members a variable is used with, what heirs add and what settings
    name. That means reading inside other files' functions, so its answers carry clues (`clues.py`). It is kept apart so
    that no proof can rest on a guess, and so that calls which are proven cost nothing more.

    `reach` is the number of calls through which it may still follow a value. With a `frame` it reads one function as
    one call runs it.
    """

    def __init__(self, prover: Resolver, reach: int, frame: Frame | None = None, further: "Guesser | None" = None):
        super().__init__(prover.view, Memory(has_clues=True))
        self.prover, self.reach, self.frame = prover, reach, frame
        self.further: Guesser = further or (Guesser(prover, reach - 1) if reach else self)
        self.nearest: Guesser = self if self.further is self else self.further.nearest
        # What declarations say needs no guess.
        self.modules, self.linkage, self.members = prover.modules, prover.linkage, prover.members
        self.hierarchy, self.types, self.guesses = prover.hierarchy, prover.types, prover.guesses
        self.names = GuessedNames(self)
        self.variables = GuessedVariables(self)
        self.expressions = GuessedExpressions(self)
        self.extensions = GuessedExtensions(self)
        self.calls = GuessedCalls(self)
        self.call_sites = CallSites(self)
        self.usage = Usage(self)
        self.verdicts = Verdicts(self)
        self.configuration: Configuration = Configuration(self) if self.further is self else self.further.configuration

    @property
    def nearer(self) -> "Guesser":
        """The one that follows a value through a single call."""
        return self if self.reach <= 1 else self.further.nearer

    def inside(self, frame: Frame) -> "Guesser":
        return Guesser(self.prover, self.reach - 1, frame, self.further.further)

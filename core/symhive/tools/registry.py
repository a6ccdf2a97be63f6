"""A tool is one typed function. MCP, REST, the CLI, OpenAPI and the reference page are derived from it.

Parameters typed `View`, `Page`, `Caller`, `Call` or `Relay` are supplied; the others are the tool's arguments.
A plain function runs on a thread, beside any number of others. An `async` one runs on the event
loop, and reaches the store, the workers and its view through `Call`.
"""

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Annotated, Any, TypeVar, get_type_hints

import msgspec
from msgspec import Meta, Struct

import symhive.tools
from symhive.base.access import Role
from symhive.base.errors import InvalidError
from symhive.base.lazy import lazy
from symhive.base.limits import MAX_RESULTS, MAX_TOKENS
from symhive.runtime.answer import Answer, Page
from symhive.tools.argument_help import COMMON_ARGUMENTS, meaning_of
from symhive.tools.arguments import check_length, fault_in, is_given, leniently, takes_zero
from symhive.tools.schema import compact_schema
from symhive.tools.toolsets import Toolset

F = TypeVar("F", bound=Callable[..., Any])

MAX_OFFSET = 1_000_000_000
_FOR_THE_CLIENT = {"wait_for_previous"}  # Gemini CLI adds this to every tool, to order its own calls
_SUPPLIED = ("View", "Page", "Caller", "Call", "Relay")


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]
    toolset: Toolset
    role: Role
    needs_repo: bool
    across: bool  # takes `*` and `owner/*`; its rows then carry `repo`, and `score` if they are ranked
    destructive: bool
    open_world: bool
    max_results: int
    max_tokens: int

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def records_words(self) -> bool:
        """Whether it keeps what an agent wrote, for others or for later."""
        return self.role == "write" and self.toolset in ("memory", "team")

    @property
    def description(self) -> str:
        """The docstring's first paragraph, which agents read. The rest is for the reference page."""
        return " ".join((inspect.getdoc(self.function) or "").partition("\n\n")[0].split())

    @lazy
    def _hints(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    @property
    def result(self) -> type[Answer]:
        result: type[Answer] = self._hints["return"]
        return result

    @lazy
    def supplied(self) -> dict[str, str]:
        """Parameter names by the name of the type that the dispatcher supplies."""
        return {
            hint.__name__: name
            for name, hint in self._hints.items()
            if name != "return" and isinstance(hint, type) and hint.__name__ in _SUPPLIED
        }

    @lazy
    def arguments(self) -> type[Struct]:
        fields: dict[str, Any] = {
            name: (name, self._hints[name]) + (() if each.default is each.empty else (each.default,))
            for name, each in inspect.signature(self.function).parameters.items()
            if name not in self.supplied.values()
        }
        common: list[tuple[str, Any, Any]] = []
        if self.needs_repo:
            common.append(("repo", str | None, None))
        if "Page" in self.supplied:
            common.append(("max_results", Annotated[int, Meta(ge=1, le=MAX_RESULTS)], self.max_results))
            common.append(("offset", Annotated[int, Meta(ge=0, le=MAX_OFFSET)], 0))
        common.append(("max_tokens", Annotated[int, Meta(ge=1, le=MAX_TOKENS)], self.max_tokens))
        for field in common:
            fields.setdefault(field[0], field)
        return msgspec.defstruct(self.name, list(fields.values()), kw_only=True)

    @lazy
    def input_schema(self) -> dict[str, Any]:
        schema = compact_schema(self.arguments)
        for name, each in schema["properties"].items():
            if name in COMMON_ARGUMENTS:
                each.pop("default", None)  # an answer that is cut says so, and how to get the rest
            elif self.toolset == "core" and (meaning := meaning_of(self.name, name)):
                each["description"] = meaning
        return schema

    @lazy
    def _fields(self) -> dict[str, msgspec.inspect.Field]:
        shape = msgspec.inspect.type_info(self.arguments)
        assert isinstance(shape, msgspec.inspect.StructType)
        return {field.name: field for field in shape.fields}

    def present_in(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments that the caller meant, without the empty ones that a strict client has to send."""
        schemas = self.input_schema["properties"]
        return {
            name: leniently(given[name], schemas[name])
            for name, field in self._fields.items()
            if is_given(given.get(name), schemas[name], required=field.required, takes_zero=takes_zero(field))
        }

    def parse(self, given: Mapping[str, Any]) -> dict[str, Any]:
        valid, schemas = self.arguments.__struct_fields__, self.input_schema["properties"]
        if unknown := sorted(given.keys() - valid - _FOR_THE_CLIENT):
            raise InvalidError(f"{self.name} has no argument {unknown[0][:100]!r}. It takes: {', '.join(valid)}.")
        present = self.present_in(given)
        if missing := [name for name in self.input_schema.get("required", ()) if name not in present]:
            raise InvalidError(f"{self.name} needs {' and '.join(missing)}. It takes: {', '.join(valid)}.")
        try:
            arguments = msgspec.convert(present, self.arguments, strict=False)
        except msgspec.ValidationError as error:
            raise InvalidError(f"{self.name}: {fault_in(error, schemas)}") from None
        check_length(self.name, arguments)
        parsed = msgspec.structs.asdict(arguments)
        if budget := parsed.get("budget_tokens"):  # another name for max_tokens; given both, the smaller holds
            smaller = min(budget, parsed["max_tokens"]) if "max_tokens" in present else budget
            parsed |= {"max_tokens": smaller, "budget_tokens": budget if budget == smaller else None}
        return parsed

    def run(self, arguments: Mapping[str, Any], **supplies: object) -> Any:
        """`arguments` come from `parse`, and `supplies` go by the name of their type."""
        if "Page" in self.supplied:
            supplies["Page"] = Page(arguments["max_results"], arguments["offset"], arguments["max_tokens"])
        values = {**arguments, **{name: supplies[kind] for kind, name in self.supplied.items()}}
        return self.function(**{name: values[name] for name in self._hints if name != "return"})


_tools: dict[str, Tool] = {}


def tool(
    toolset: Toolset,
    *,
    role: Role = "read",
    needs_repo: bool = True,
    across: bool = False,
    destructive: bool = False,
    open_world: bool = False,
    max_results: int = 50,
    max_tokens: int = 8_000,
) -> Callable[[F], F]:
    def register(function: F) -> F:
        _tools[function.__name__] = Tool(
            function, toolset, role, needs_repo, across, destructive, open_world, max_results, max_tokens
        )
        return function

    return register


@cache
def all_tools() -> Mapping[str, Tool]:
    for module in pkgutil.walk_packages(symhive.tools.__path__, "symhive.tools."):
        import_module(module.name)
    return _tools

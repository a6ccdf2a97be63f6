"""Ready-made ways to work. They name core tools only, so that they suit every connection."""

from typing import NamedTuple

from mcp import MCPError, types

from symhive.tools.arguments import check_length
from symhive_gateway.tools import Context, refusing, request_of


class Prompt(NamedTuple):
    description: str
    argument: str
    about_argument: str
    default: str | None  # None where the argument is required
    text: str


PROMPTS = {
    "review": Prompt(
        "Review the current changes, with their callers and tests.",
        "base",
        "The revision to compare with",
        "HEAD",
        """Review the changes since {}.
1. Call get_review_context with that base.
2. For each changed signature or behaviour, call get_callers and check that every caller still works.
3. Check that a test reaches each changed symbol; get_impact lists the tests.
Report defects first, each with its path and line, then what has no test. Say what you could not verify.""",
    ),
    "architecture": Prompt(
        "Explain how the code is put together.",
        "area",
        "A folder or a feature",
        "the whole repository",
        """Explain the architecture of {}.
1. Call get_repo_map to find the central files.
2. Read their outlines with get_file_outline.
3. Follow one typical request from its entry point with get_symbol_context.
Describe the parts, what each may depend on, and how data moves between them. Cite symbol ids.""",
    ),
    "onboarding": Prompt(
        "Give a newcomer a tour and a reading order.",
        "goal",
        "What the newcomer will work on",
        "a first small change",
        """Prepare a newcomer for {}.
1. Call get_repo_map, and read the README with get_file_content.
2. Call get_context with the goal as its focus.
3. Find how the tests are run with search_text.
Give the project's purpose, its vocabulary, five symbols to read in order, and how to check a change.""",
    ),
    "bug_triage": Prompt(
        "Trace a symptom to its likely cause.",
        "symptom",
        "The error message, stack trace or wrong behaviour",
        None,
        """Find the cause of this problem:

{}

1. Look for the message's fixed words with search_text, or describe the behaviour to search_symbols.
2. Read each suspect with get_symbol_context.
3. Walk up with get_callers to where the bad value starts.
Rank the causes, give the evidence for each, and propose a failing test before any fix.""",
    ),
    "refactor": Prompt(
        "Plan a refactoring that misses no use.",
        "symbol",
        "The symbol to change",
        None,
        """Plan a refactoring of {}.
1. Read it with get_symbol_context.
2. List every use with find_references. Look for its name in strings and settings with search_text.
3. Find the tests that reach it with get_impact.
Give small steps that each leave the tests passing, and name every file that they touch.""",
    ),
    "impact": Prompt(
        "Say what a change to a symbol could break.",
        "symbol",
        "The symbol to change",
        None,
        """Work out what a change to {} could break.
1. Call get_impact.
2. Read the direct callers with get_symbol to see what they rely on.
3. Where an answer counts low-confidence matches, check them with search_text.
Report what will break, what might, and which tests to run.""",
    ),
}


async def list_prompts(context: Context, _: types.PaginatedRequestParams | None) -> types.ListPromptsResult:
    repo = types.PromptArgument(name="repo", description="A name from list_repos", required=False)

    def described(name: str, prompt: Prompt) -> types.Prompt:
        subject = types.PromptArgument(
            name=prompt.argument, description=prompt.about_argument, required=prompt.default is None
        )
        return types.Prompt(name=name, description=prompt.description, arguments=[subject, repo])

    return types.ListPromptsResult(prompts=[described(*each) for each in PROMPTS.items()])


async def get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    given = params.arguments or {}
    with refusing():
        for name, value in {**given, "name": params.name}.items():
            check_length(name[:100], value)
    if (prompt := PROMPTS.get(params.name)) is None:
        raise MCPError(types.INVALID_PARAMS, f"No prompt {params.name!r}. Use one of: {', '.join(PROMPTS)}.")
    if not (subject := given.get(prompt.argument) or prompt.default):
        raise MCPError(types.INVALID_PARAMS, f"{params.name} needs the argument {prompt.argument!r}.")
    text = prompt.text.format(subject)
    if repo := given.get("repo") or request_of(context).user.repo:
        text += f"\nPass repo={repo!r} to each tool."
    message = types.PromptMessage(role="user", content=types.TextContent(text=text))
    return types.GetPromptResult(description=prompt.description, messages=[message])

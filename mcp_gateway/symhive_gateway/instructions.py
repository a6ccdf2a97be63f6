"""What an agent is told when it connects. It does not import the SDK, so the stdio bridge can use it too."""

from symhive.tools.toolsets import TOOLSETS

INSTRUCTIONS = f"""\
A live index of this team's code. Prefer it to grep and to reading whole files.
Find code with search_symbols or get_context, read it with get_file_outline then get_symbol, and call \
get_callers or get_impact before changing it.
symbol_id is path::Class.method, Class.method, a name, path:line from a stack trace, or a library's jwt.decode.
repo is a name from list_repos or a folder's path, and optional where there is one. Searches also \
take * or owner/*.
max_results and offset page a list; max_tokens bounds any answer.
More toolsets: {", ".join(TOOLSETS[1:])}."""

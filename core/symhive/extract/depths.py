"""Keeps a query quick on a tree that is thousands of levels deep, as a long sum is.

A match that starts at a node stays open until the cursor has left that node's first child. Down a left-deep tree all of
them are open at once, and each step weighs them all. So such a tree is matched in layers: each run starts matches only
within a few levels of its root, and the nodes on the last of those levels are the roots of the next runs. The layers
share that level because some patterns look at a node's parent, which a run cannot see for its own root.
"""

from collections.abc import Hashable, Iterator

from tree_sitter import Node, Query, QueryCursor

from symhive.model.language import Captures

DEEP = 300  # levels; few files that people write have a tenth of this
LAYER = 40


def is_deep(root: Node) -> bool:
    """It enters only the nodes that are large enough, so it costs little in an ordinary file."""
    pending = [(root, DEEP)] if root.descendant_count > 2 * DEEP else []
    while pending:
        node, levels = pending.pop()
        if not levels:
            return True
        pending += [(each, levels - 1) for each in node.named_children if each.descendant_count >= 2 * levels]
    return False


def matches_in_layers(query: Query, root: Node) -> Iterator[tuple[int, Captures]]:
    cursor, roots = QueryCursor(query), [root]
    cursor.set_max_start_depth(LAYER)
    seen: set[Hashable] = set()
    for top in roots:
        for index, captures in cursor.matches(top):
            key = (index, *((name, each.id) for name, nodes in captures.items() for each in nodes))
            if key not in seen:
                seen.add(key)
                yield index, captures
        below = [top]
        for _ in range(LAYER):
            below = [child for each in below for child in each.children if child.child_count]
        roots += below

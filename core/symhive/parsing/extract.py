"""Runs a grammar, so only a worker's parser child may call it."""

from tree_sitter_language_pack import get_parser

from symhive.parsing.shard import Definition, Shard, Summary, pack


def extract(source: bytes, language: str) -> Shard:
    found = [
        Definition(
            (name.text or b"").decode(), "function", node.start_byte, node.start_byte, name.start_byte,
            node.children[-1].start_byte, node.end_byte,
            node.start_point.row + 1, name.start_point.row + 1, node.end_point.row + 1,
        )
        for node in get_parser("python").parse(source).root_node.children
        if node.type == "function_definition" and (name := node.child_by_field_name("name"))
    ]  # fmt: skip
    return Shard(len(found), "", pack(Summary([each.name for each in found])), pack(found))

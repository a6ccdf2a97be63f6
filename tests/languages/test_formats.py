import json
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symhive.base.privacy import storable
from tests.support.views import content_of, view_of

# Each sample, and its outline as `id first-last`.
SAMPLES = {
    "README.md": (
        """
        ---
        title: Not a heading
        ---
        # The `cli` [tool](https://example.com) #
        ```sh
        # a comment
        ```
        Install
        -------
        <!--
        # hidden
        -->
        ### Linux

        ## Use
        - item
        ---
        #hashtag
        """,
        "The cli tool#heading 4-18; The cli tool.Install#heading 8-13; "
        "The cli tool.Install.Linux#heading 13-13; The cli tool.Use#heading 15-18",
    ),
    "tsconfig.json": (
        """
        {
          // Strict.
          "options": {
            "paths": [{"a": 1},], /* old */
          },
          "name": "a,}",
        }
        """,
        "options#key 3-5; options.paths#key 4-4; options.paths.a#key 4-4; name#key 6-6",
    ),
    "chart.yaml": (
        """
        kind: Service
        {{- if .Values.on }}
        metadata:
          name: {{ include "app.name" . | quote }}-web
          "ports": {http: 80}
        {{- end }}
        ---
        kind: Pod
        """,
        "kind#key 1-1; metadata#key 3-5; metadata.name#key 4-4; metadata.ports#key 5-5; "
        "metadata.ports.http#key 5-5; kind#key~2 8-8",
    ),
    "Cargo.toml": (
        """
        edition = 1
        [tool.lint]
        rules = { a = 1 }

        [[bin]]
        """,
        "edition#key 1-1; tool.lint#key 2-3; tool.lint.rules#key 3-3; tool.lint.rules.a#key 3-3; bin#key 5-5",
    ),
    "shop.proto": (
        """
        syntax = "proto3";
        message Order {
          map<string, int32> items = 1;
          oneof payer { string card = 2; }
          enum State { NEW = 0; }
        }
        service Shop { rpc Place(Order) returns (stream Order); }
        """,
        "Order#class 2-6; Order.items#field 3-3; Order.card#field 4-4; Order.State#enum 5-5; "
        "Order.State.NEW#constant 5-5; Shop#interface 7-7; Shop.Place#method 7-7",
    ),
    "main.tf": (
        """
        resource "aws_s3_bucket" "logs" {
          bucket = "x"
          versioning {}
        }
        variable "region" {}
        module "vpc" {}
        locals {
          tags = {}
        }
        """,
        "aws_s3_bucket.logs#key 1-4; aws_s3_bucket.logs.versioning#key 3-3; region#variable 5-5; "
        "vpc#module 6-6; locals#key 7-9; locals.tags#key 8-8",
    ),
    "page.html": (
        """
        {% block content %}
        <main id="app" {% if a > b %}hidden{% endif %}>
          <h1>Hello <b>you</b></h1><p>unclosed
          <input id=query><a id="{{ row.id }}"></a><!-- <a id="old"> -->
          <script>if (a <b) write('<i id="no">')</script>
        </main>
        {% endblock %}
        """,
        "content#key 1-7; content.#app#key 2-6; content.#app.Hello you#heading 3-3; content.#app.#query#key 4-4",
    ),
    "site.css": (
        """
        :root { --gap: 1px }
        /* .old {} */
        @media (width > 1px) {
          .a,
          .b { background: url(//host/a;b.png); content: "}" }
        }
        @keyframes spin { from { top: 0 } 50% { top: 1px } }
        """,
        ":root#key 1-1; :root.--gap#variable 1-1; @media (width > 1px)#key 3-6; "
        "@media (width > 1px)..a, .b#key 4-5; spin#key 7-7",
    ),
    "theme.scss": (
        """
        @use "sass:math" as m; // don't {
        $gap: 1px !default;
        @mixin pad($by) { @if $by { $local: 1; } }
        @function half($x) { @return $x; }
        .card-#{$name} {
          &:hover { font: { size: 1px } }
        }
        """,
        "$gap#variable 2-2; pad#macro 3-3; half#function 4-4; .card-#{$name}#key 5-7; .card-#{$name}.&:hover#key 6-6",
    ),
    "postgres.sql": (
        """
        -- create table old (a int);
        CREATE TABLE IF NOT EXISTS shop."Order" (
          id numeric(10, 2), -- a, b
          key text DEFAULT ';',
          PRIMARY KEY (id)
        );
        create or replace function total(a int) returns int as $$
          begin create temp table scratch (a int); end;
        $$ language plpgsql;
        CREATE UNIQUE INDEX by_key ON orders (key);
        INSERT INTO notes VALUES ('create table no (a int)');
        """,
        "Order#class 2-6; Order.id#field 3-3; Order.key#field 4-4; total#function 7-9; by_key#key 10-10",
    ),
    "others.sql": (
        """
        DELIMITER $$
        CREATE DEFINER=`root`@`%` PROCEDURE `tidy`() BEGIN
          IF 1 THEN SELECT 1; END IF;
        END$$
        DELIMITER ;
        CREATE TABLE [dbo].[Users] ([Id] int, KEY `k` (`Id`))
        GO
        CREATE VIEW recent AS SELECT (1)
        """,
        "tidy#function 2-4; Users#class 6-6; Users.Id#field 6-6; recent#class 8-8",
    ),
    ".env.local": ("# was hunter2\nexport TOKEN='a\nB=c'\nPORT=80\n", "TOKEN#key 2-2; PORT#key 4-4"),
}


def outline(path, text):
    content = content_of(path, storable(path, text.encode()))
    rows = zip(content.local_ids, content.definitions, strict=True)
    return "; ".join(f"{name} {each.start_line}-{each.end_line}" for name, each in rows), content.shard.problem


@pytest.mark.parametrize("path", SAMPLES)
def test_outline_is_the_same_however_the_file_is_saved(path):
    text, expected = dedent(SAMPLES[path][0]).lstrip("\n"), SAMPLES[path][1]
    assert outline(path, text) == (expected, "")
    assert outline(path, "\ufeff" + text.replace("\n", "\r\n")) == (expected, "")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(list(SAMPLES)), st.integers(0, 400), st.integers(0, 400))
def test_a_damaged_file_has_symbols_inside_their_parents(path, start, length):
    text = dedent(SAMPLES[path][0])
    file = view_of({path: text[:start] + text[start + length :]}).files[path]
    for symbol in file.symbols():
        inner, outer = symbol.definition, (symbol.parent or symbol).definition
        assert outer.start <= inner.start <= inner.name_start <= inner.end <= outer.end <= file.content.size


def test_data_is_cut_to_its_shape_and_says_so():
    records = json.dumps({"rows": [{"id": n, "tags": {"a": 1}} for n in range(400)]}, indent=1)
    content = content_of("rows.json", records)
    assert content.qualified_names == ["rows", "rows.id", "rows.tags", "rows.tags.a"]
    assert "holds 4 of 1201 symbols (the limit is 500)" in content.shard.problem
    messages = {f"page{n}": {f"text{m}": "" for m in range(30)} for n in range(30)}
    assert content_of("en.json", json.dumps(messages, indent=1)).qualified_names == list(messages)
    assert content_of("flat.yaml", "".join(f"k{n}: 1\n" for n in range(600))).shard.symbols == 500


@pytest.mark.parametrize(
    ("path", "text", "problem"),
    [
        ("package-lock.json", '{"a": 1}', "A lock file has no outline"),
        ("big.yaml", "a: 1\n" * 110_000, "A yaml file of over 500 kB has no outline"),
        ("broken.json", '{"a": 1\n"b": }', "Could not parse line"),
        ("template.json", '{ {% if a %}"a": 1{% endif %} }', "A template, so symbols near line 1"),
    ],
    ids=["lock", "large", "broken", "template"],
)
def test_what_is_missing_is_stated(path, text, problem):
    assert content_of(path, text).shard.problem.startswith(problem)


def test_the_service_outlines_formats_and_keeps_no_value_of_an_env_file(service):
    project = service.index({".env": "TOKEN=hunter2\n", "README.md": "# Use\nRun it.\n# Build\n"})
    assert project.call("get_symbol", symbol_id="TOKEN")["symbol"]["source"] == "TOKEN=HIDDEN_BY_SYMHIVE"
    assert project.call("get_symbol", symbol_id="README.md::Use")["symbol"]["source"] == "# Use\nRun it."

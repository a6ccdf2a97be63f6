import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symhive.graph.graph import Graph
from symhive.languages.components.markup import svelte_as_script, vue_as_script
from tests.support.markers import check_outline
from tests.support.views import view_of

VUE = """\
<template>
  <p title="save()">Café: save() function notCode() {}</p>
  <!-- <a @click="save" /> -->
  <button @click="save" @keyup.enter="save(); close()">{{ euros(total) }}</button>
  <Badge v-for="close in sorted(rows)" :class="{ on: euros(1), off: false }" @click="close" />
</template>

<script setup lang="ts" generic="T extends Array<string>">
import Badge from './Badge.svelte';
import { euros, sorted } from './money';

function save(): void {}
const close = () => save();
</script>

<style>.save { color: red }</style>
"""
SVELTE = """\
<script lang="ts">
  import { euros, sorted } from './money';
  export let rows: number[];
  $: total = euros(1);
  function save() {}
</script>

<h1>Don't save() {euros(2)}{total}</h1>
{#each sorted(rows) as row, index (row)}
  <a on:click={save} {...rest} class="a {row ? `b${euros(3)}` : '}'}">x</a>
{:else}
  <b onclick={() => { save(); }}>y</b>
{/each}
"""
MONEY = "export function euros(cents) {}\nexport function sorted(rows) {}\n"


def callers(view, path, name):
    found = view.derived(Graph).calls_to(view.files[path].named(name)[-1])
    return [(each.file.path, each.line, each.source and each.source.name) for each in found if each.targets]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_scripts_and_templates_call_and_prose_does_not(saved):
    view = view_of({"App.vue": saved(VUE), "Badge.svelte": saved(SVELTE), "money.ts": MONEY})
    assert [file.content.shard.problem for file in view.files.values()] == ["", "", ""]
    assert callers(view, "App.vue", "save") == [("App.vue", 4, "default")] * 2 + [("App.vue", 13, "close")]
    assert callers(view, "App.vue", "close") == [("App.vue", 4, "default")]
    assert [line for _, line, _ in callers(view, "Badge.svelte", "save")] == [10, 12]
    assert [line for _, line, _ in callers(view, "money.ts", "euros")] == [4, 5, 4, 8, 10]
    assert [line for _, line, _ in callers(view, "money.ts", "sorted")] == [5, 9]
    assert callers(view, "Badge.svelte", "default") == [("App.vue", 5, "default")]
    mentions = view.derived(Graph).references_to(view.files["App.vue"].named("save")[0])
    assert [each.line for each in mentions if each.usage == "text" and each.file.path == "App.vue"] == [2, 2, 3, 16]


def test_outlines():
    check_outline("App.vue", VUE, "default#function 1\nsave#function 12\nclose#function 13")
    check_outline("Badge.svelte", SVELTE, "rows#variable 3\nsave#function 5\ndefault#function 8")


def test_options_are_reached_from_the_template_and_through_this():
    view = view_of("""
        #- Form.vue
        <template><form @submit.prevent="send" /></template>
        <script>
        export default {
          mounted() { this.send() },
          methods: { send() {} },
        }
        </script>
        #- Page.vue
        <script setup>
        import Form from './Form.vue'
        </script>
        <template><Form /></template>
    """)
    assert callers(view, "Form.vue", "send") == [("Form.vue", 1, "default"), ("Form.vue", 4, "mounted")]
    template = view.files["Form.vue"].named("default")[0]
    assert [each.file.path for each in view.derived(Graph).calls_to(template)] == ["Page.vue"]


FRAGMENTS = (
    '<template>|</template>|<script>|</script>|<!--|-->|{{|}}|{|}|\n|\r\n| |"|<A|>| :a="| v-for="| in |{#each | as |x|é'
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=30))
def test_any_markup_keeps_its_offsets_and_lines(fragments):
    source = "".join(fragments).encode()
    for as_script in (vue_as_script, svelte_as_script):
        assert [len(line) for line in as_script(source).split(b"\n")] == [len(line) for line in source.split(b"\n")]

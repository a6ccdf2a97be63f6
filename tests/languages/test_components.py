import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symhive.languages.components.markup import svelte_as_script, vue_as_script
from symhive.resolve.graph import Graph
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


def test_vue_tags_in_any_case_and_without_an_import():
    view = view_of("""
        #- components/DatePicker.vue
        <template><input /></template>
        #- components/Button.vue
        <template><button /></template>
        #- Page.vue
        <template>
          <when-picker /><button />
          <picker />
        </template>
        <script setup>
        import WhenPicker from './components/DatePicker.vue'
        import Picker from './components/DatePicker.vue'
        import Button from './components/Button.vue'
        </script>
        #- Global.vue
        <template><date-picker /></template>
        #- Library.vue
        <template><DatePicker /></template>
        <script setup>import { DatePicker } from 'widgets'</script>
    """)
    calls = view.derived(Graph).calls_to(view.files["components/DatePicker.vue"].named("default")[0])
    found = [(each.file.path, each.line, each.confidence) for each in calls]
    assert found == [("Global.vue", 1, "medium"), ("Page.vue", 2, "high"), ("Page.vue", 3, "high")]
    assert callers(view, "components/Button.vue", "default") == []


def test_vue_methods_are_reached_through_refs_and_mixins_but_never_guessed():
    view = view_of("""
        #- resize.js
        export default { methods: { resize() {} } }
        #- Editor.vue
        <template><div @click="resize" /></template>
        <script>
        import sizing from './resize'
        export default { mixins: [sizing], methods: { setValue() { this.resize() } } }
        </script>
        #- Page.vue
        <template><Editor :a="b > c" ref="editor" /></template>
        <script>
        import Editor from './Editor.vue'
        export default { mounted() {
          this.$refs.editor.setValue()
          this.codeMirror.setValue()
        } }
        </script>
    """)
    assert callers(view, "resize.js", "resize") == [("Editor.vue", 1, "default"), ("Editor.vue", 4, "setValue")]
    assert callers(view, "Editor.vue", "setValue") == [("Page.vue", 5, "mounted")]


def test_svelte_heads_constants_actions_and_components_without_markup():
    view = view_of("""
        #- Watcher.svelte
        <script>let a = 1;</script>
        #- Page.svelte
        <script>
          import Watcher from './Watcher.svelte';
          function f() {}
        </script>
        <svelte:head><title>{f()}</title><script>if (a) { f() }</script></svelte:head>
        <a href={`https://example.org/${f()}`} use:f>
          {#if a}{@const b = f()}<Watcher />{/if}
        </a>
        {#snippet row(f)}{f()}{/snippet}
    """)
    assert [file.content.shard.problem for file in view.files.values()] == ["", ""]
    assert [line for _, line, _ in callers(view, "Page.svelte", "f")] == [5, 6, 6, 7]
    assert callers(view, "Watcher.svelte", "default") == [("Page.svelte", 7, "default")]


@pytest.mark.parametrize(("config", "wanted"), [("nuxt.config.ts", 2), ("vite.config.ts", 0)])
def test_only_nuxt_imports_composables_by_itself(config, wanted):
    page = "<script setup>useUser()</script><template>{{ useUser() }}</template>"
    view = view_of({config: "", "composables/user.ts": "export function useUser() {}", "pages/a.vue": page})
    assert len(callers(view, "composables/user.ts", "useUser")) == wanted

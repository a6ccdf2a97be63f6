"""Imports whose meaning a manifest, a bundler or an attribute gives."""

import pytest

from tests.support.markers import check_callers


@pytest.mark.parametrize(
    ("version", "confidence"),
    [
        ("file:../text", "high"),
        ("link:../text", "high"),
        ("workspace:../text", "high"),
        ("../text", "high"),
        ("workspace:@acme/text@*", "high"),
        ("npm:@acme/text@^1", "medium"),
    ],
)
def test_a_dependency_under_another_name_is_not_the_package_of_that_name(version, confidence):
    check_callers(f"""
        #- text/package.json
        {{"name": "@acme/text"}}
        #- text/index.js
        export function title() {{}}
        //              ^ target
        #- words/package.json
        {{"name": "words"}}
        #- words/index.js
        export function title() {{}}
        #- site/package.json
        {{"dependencies": {{"words": "{version}"}}}}
        #- site/main.js
        import {{ title }} from "words";
           title();
        // ^ caller {confidence}
    """)


@pytest.mark.parametrize(
    ("config", "text"),
    [
        ("vue.config.js", 'config.resolve.alias.set("a", "b").set("$lib", path.join(__dirname, "shared"))'),
        ("next.config.js", 'config.resolve.alias["$lib"] = path.resolve(__dirname, "shared");'),
        ("vite.config.js", 'const top = path.resolve(__dirname, "shared"); export default { alias: { $lib: top } }'),
        ("svelte.config.js", 'export default { kit: { files: { lib: "shared" } } }'),
    ],
)
def test_aliases_that_are_set_one_by_one_or_through_a_constant(config, text):
    check_callers(f"""
        #- package.json
        {{}}
        #- {config}
        {text}
        #- shared/text.js
        export function title() {{}}
        //              ^ target
        #- src/lib/text.js
        export function title() {{}}
        #- src/main.js
        import {{ title }} from "$lib/text";
           title();
        // ^ caller high
    """)


def test_cargo_renames_a_crate_for_the_package_that_asks():
    check_callers("""
        #- Cargo.toml
        [workspace.dependencies]
        racks = { package = "acme-store", path = "store" }
        #- store/Cargo.toml
        package.name = "acme-store"
        #- store/src/lib.rs
        pub fn open() {}
        //     ^ target
        #- app/Cargo.toml
        package.name = "app"
        dependencies.my-shelves = { package = "acme-store", path = "../store" }
        dependencies.old = { package = "acme-store", version = "0.1" }
        dependencies.acme_store = { package = "other", version = "1" }
        target.'cfg(unix)'.dev-dependencies.racks.workspace = true
        #- app/src/main.rs
        use racks::open;
        fn main() {
            my_shelves::open();
            //          ^ caller high
               open();
            // ^ caller high
            old::open();
            acme_store::open();
        }
    """)


def test_a_module_whose_file_an_attribute_names():
    check_callers("""
        #- src/main.rs
        #[path = "sys/unix.rs"]
        // The usual one.
        #[cfg(unix)]
        mod os;
        #[cfg_attr(unix, path = "sys/unix.rs")]
        mod other;
        fn main() {
            os::size();
            //  ^ caller high
            other::size();
            //     ^ caller medium
        }
        #- src/os.rs
        pub fn size() {}
        #- src/sys/unix.rs
        pub fn size() {}
        //     ^ target
    """)


def test_such_a_module_knows_its_parent_and_its_crate():
    check_callers("""
        #- src/lib.rs
        #[path = "sys/unix.rs"]
        mod os;
        fn log() {}
        // ^ target
        #- src/sys/unix.rs
        fn log() {}
        fn size() {
            super::log();
            //     ^ caller high
            crate::log();
            //     ^ caller high
        }
    """)

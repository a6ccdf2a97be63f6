import pytest

from symhive.resolve.graph import Graph
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of

SCRIPT = """#!/usr/bin/env bash
readonly ROOT=/srv
count=0
count=1

# Says a line.
log::say-line() {
  local line=$1
  total=2
}
function deploy { :; }
case $1 in
  a) deploy ;;
esac
"""


@pytest.mark.parametrize("saved", [SCRIPT, SCRIPT.replace("\n", "\r\n"), "\ufeff" + SCRIPT])
def test_outline_of_a_script_known_by_its_shebang(saved):
    file = check_outline(
        "bin/deploy",
        saved,
        """
        ROOT#constant 2
        count#variable 3
        log::say-line#function 7
        deploy#function 11
        """,
    )
    assert file.named("log::say-line")[0].doc == "Says a line."


def test_commands_are_calls_wherever_they_run_and_words_are_not():
    check_callers("""
        #- run.sh
        clean-up() { :; }
        #  ^ target
        clean-up-all() { :; }
        if ! clean-up; then clean-up-all; fi
        #    ^ caller
        echo "clean-up: $(clean-up)"
        #                 ^ caller
        ls | DEBUG=1 clean-up
        #            ^ caller
        trap clean-up EXIT
        #    ^ caller
        trap 'echo bye; clean-up' INT
        #               ^ caller
        echo clean-up
        command clean-up
    """)


def test_a_file_sees_what_it_sources_and_what_is_sourced_with_it():
    check_callers("""
        #- lib/log.sh
        warn() { :; }
        # ^ target
        #- lib/net.sh
        fetch() { warn; }
        #         ^ caller
        #- lib/all.sh
        \\. "${BASH_SOURCE%/*}/log.sh"
        source "$(dirname "$0")"/net.sh
        #- bin/main.sh
        source "$ROOT/lib/all.sh"
        warn
        # ^ caller
        #- bin/own.sh
        warn() { :; }
        warn
        #- bin/stranger.sh
        warn
    """)


def test_a_function_in_a_file_that_no_source_names_is_only_likely():
    check_callers("""
        #- lib/log.sh
        log_line() { :; }
        # ^ target
        #- main.sh
        for each in lib/*.sh; do . "$each"; done
        log_line
        # ^ caller medium
    """)


def test_a_function_defined_by_another_is_global():
    check_callers("""
        #- lib.sh
        setup() {
          helper() { :; }
        # ^ target
        }
        #- main.sh
        . ./lib.sh
        helper
        # ^ caller
    """)


def test_references_to_a_variable_skip_a_local_namesake():
    view = view_of({"a.sh": 'DIR=/a\nls "$DIR" ${DIR:-b}\nf() {\n  local DIR=c\n  ls $DIR\n}\n'})
    found = view.derived(Graph).references_to(view.named("DIR")[0])
    assert [each.line for each in found if each.targets] == [1, 2, 2]


def test_expansions_and_bats_tests_leave_the_outline_whole():
    source = 'a() { p=${p//\\/.\\//\\/}; c="${p:$i:1}"; }\n@test "it works" {\n  a\n}\nb() { :; }\n'
    check_outline("a.bats", source, "a#function 1\nb#function 5")


def test_a_double_in_another_test_does_not_hide_the_function():
    check_callers("""
        #- state.sh
        state::count() { echo 1; }
        #   ^ target
        #- report_test.sh
        test_report() { state::count() { echo 2; }; }
        #- state_test.sh
        test_count() { state::count; }
        #              ^ caller medium
    """)


def test_a_number_base_and_a_name_with_colons_are_read():
    check_outline(
        "a.sh", "a::b() { echo $((10#$1 * 2)); }\nexport -f a::b\nLC_ALL=C a::b\n[ a \\> b ]\n", "a::b#function 1"
    )


def test_a_quoted_here_document_is_text():
    view = view_of({"a.sh": "clean() { :; }\ncat <<'END'\nclean $(clean)\nEND\n"})
    found = view.derived(Graph).references_to(view.named("clean")[0])
    assert [each.usage for each in found] == ["definition", "text", "text"]

import asyncio
from urllib.parse import quote

import pytest
from mcp import MCPError

from symhive.tools.registry import all_tools
from tests.support.service import Refused

SOURCE = "def greet(name):\n    return f'héllo {name}'"


def ask(connection, question, **options):
    async def asked():
        async with connection.mcp(**options) as client:
            try:
                return await question(client)
            except MCPError as error:
                return error

    return asyncio.run(asked())


@pytest.fixture(scope="module")
def project(service):
    return service.index({"src/a b.py": SOURCE + "\n"})


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_client_sees_rising_progress_and_gets_exact_source_once(service, mode):
    folder = service.new_folder({"a.py": SOURCE + "\n"})
    progress = []

    async def heard(done, total, message):
        progress.append(done)

    async def index_and_read(client):
        await client.call_tool("index_folder", {"path": str(folder)}, progress_callback=heard)
        return await client.call_tool("get_symbol", {"repo": str(folder), "symbol_id": "greet"})

    result = ask(service, index_and_read, mode=mode)
    assert [each.text for each in result.content] == [f"a.py:1-2\n{SOURCE}"]
    assert result.structured_content is None
    assert len(progress) > 1
    assert progress == sorted(set(progress))


def test_the_default_tool_list_is_core_and_small(service):
    listed = ask(service, lambda client: client.list_tools(), query="")
    assert {each.name for each in listed.tools} == {n for n, t in all_tools().items() if t.toolset == "core"}
    assert len(listed.model_dump_json(by_alias=True, exclude_none=True).encode()) <= 9000


def test_toolsets_and_the_role_choose_the_tools(service):
    def listed(connection, toolsets):
        return ask(connection, lambda client: client.list_tools(), query=f"toolsets={toolsets}")

    every = {each.name: each.annotations for each in listed(service, "all").tools}
    assert every.keys() == all_tools().keys()
    assert every["get_symbol"].read_only_hint
    assert every["remove_repo"].destructive_hint
    for_reader = {each.name for each in listed(service.with_new_key("read"), "admin,explore").tools}
    assert {"health", "get_file_tree"} <= for_reader
    assert not {"remove_repo", "get_symbol"} & for_reader
    assert "no toolset 'edits'" in str(listed(service, "edits"))


def test_the_url_names_the_default_repository(service, project):
    def read(client):
        return client.call_tool("get_symbol", {"symbol_id": "greet"})

    assert SOURCE in ask(service, read, query=f"repo={project.repo}&personal=1").content[0].text


def test_errors_reach_the_agent_in_words(project):
    with pytest.raises(Refused, match=r"no argument 'id'. It takes: symbol_id"):
        project.text("get_symbol", id="greet")
    with pytest.raises(Refused, match="Near: get_symbol"):
        project.text("get_symbl")


def test_resources_read_like_their_tools(project):
    def read(address):
        return ask(project, lambda client: client.read_resource(f"symhive://repos{address}"))

    symbol_id = quote("src/a b.py::greet#function", safe="")
    assert project.repo in read("").contents[0].text
    assert "greet" in read(f"/{project.repo}/map").contents[0].text
    assert read(f"/{project.repo}/map").contents[0].text == project.text("get_repo_map")
    assert "greet(name)" in read(f"/{project.repo}/outline/src/a%20b.py").contents[0].text
    assert SOURCE in read(f"/{project.repo}/symbol/{symbol_id}").contents[0].text
    assert read("/x/nothing").error.data == {"uri": "symhive://repos/x/nothing"}


def test_every_prompt_takes_its_subject_as_text(project):
    async def every_prompt(client):
        prompts = (await client.list_prompts()).prompts
        return [await client.get_prompt(each.name, {each.arguments[0].name: "{x} %s"}) for each in prompts]

    texts = [each.messages[0].content.text for each in ask(project, every_prompt)]
    assert len(texts) >= 6
    assert all("{x} %s" in text and project.repo in text for text in texts)
    assert "needs the argument" in str(ask(project, lambda client: client.get_prompt("impact")))

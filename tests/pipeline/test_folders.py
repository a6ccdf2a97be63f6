"""What of a folder gets indexed."""

import os

import pytest

from symhive.store import repos, snapshots
from tests.support.git import commit, run_git
from tests.support.processes import novel_code, redis_of
from tests.support.service import Refused, write_files


def listed(service, project):
    """The indexed paths, and the skipped ones with their reasons."""
    redis = redis_of(service)
    [repo] = [repo for repo in repos.every(redis) if repo.name == project.repo]
    indexed = set(snapshots.update_since(redis, repo.id, 0).entries)
    return indexed, snapshots.skipped(redis, repo.id)


def test_ignore_rules_apply_outside_git_too(service):
    project = service.index(
        {
            ".gitignore": "*.log\r\n/build\r\n",
            ".symhiveignore": "\ufeffdocs/\r\n",
            "a.log": "", "build/x.txt": "", "docs/x.txt": "", "extra.md": "",
            "sub/.gitignore": "!keep.log", "sub/keep.log": "", "sub/build/née 1.txt": "",
            "node_modules/left/index.js": "",
        },
        extra_ignore_patterns=["*.md"],
    )  # fmt: skip
    indexed, skipped = listed(service, project)
    assert indexed == {".gitignore", ".symhiveignore", "sub/.gitignore", "sub/keep.log", "sub/build/née 1.txt"}
    assert list(skipped) == ["node_modules/"]


def test_a_tracked_file_is_source_whatever_git_ignores(service):
    root = service.new_folder({})
    commit(root, {".gitignore": "build/", "build/kept.txt": "", "node_modules/vendored.txt": "", "gone.txt": ""})
    (root / "gone.txt").unlink()
    write_files(root, {"build/output.txt": "", "new.txt": ""})
    indexed, _ = listed(service, service.index(root))
    assert indexed == {".gitignore", "build/kept.txt", "node_modules/vendored.txt", "new.txt"}


def test_a_subfolder_follows_its_repository_unless_that_ignores_it(service):
    root = service.new_folder({})
    commit(root, {".gitignore": "*.log\nvendor/\n"})
    write_files(root, {"src/a.txt": "", "src/a.log": "", "vendor/lib/b.txt": ""})
    assert listed(service, service.index(root / "src"))[0] == {"a.txt"}
    assert listed(service, service.index(root / "vendor" / "lib"))[0] == {"b.txt"}


def test_nested_repositories_are_entered_but_other_worktrees_are_not(service):
    root = service.new_folder({})
    commit(root / "module", {"m.txt": ""})
    commit(root, {"a.txt": ""})
    commit(root / "nested", {"n.txt": ""})
    run_git(root, "worktree", "add", "-q", "trees/feature")
    indexed, skipped = listed(service, service.index(root))
    assert indexed == {"a.txt", "module/m.txt", "nested/n.txt"}
    assert skipped == {"trees/feature/": "another git worktree"}


def test_whatever_is_skipped_is_reported_with_its_reason(service):
    root = service.new_folder({"a.png": b"\x89\0", "id_rsa": "k", "big.txt": ""})
    os.truncate(root / "big.txt", 33 * 2**20)
    (root / "broken").symlink_to("nowhere")
    assert listed(service, service.index(root)) == (
        set(),
        {"a.png": "binary", "id_rsa": "secret", "big.txt": "too large (over 32 MB)", "broken": "broken symlink"},
    )


def test_links_are_followed_on_request_and_never_out_of_the_folder(service):
    outside = service.new_folder({"private.txt": "private"})
    root = service.new_folder({})
    commit(root, {"real.txt": "real", "id_rsa": "key", "was/private.txt": "tracked"})
    (root / "was/private.txt").unlink()
    (root / "was").rmdir()
    links = {"in.txt": "real.txt", "out.txt": outside / "private.txt", "was": outside, "key.txt": "id_rsa"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    assert listed(service, service.index(root))[0] == {"real.txt"}
    indexed, skipped = listed(service, service.index(root, follow_symlinks=True))
    assert indexed == {"real.txt", "in.txt"}
    assert (skipped["out.txt"], skipped["key.txt"]) == ("symlink that leaves the folder", "secret")


def test_a_folder_cannot_make_git_run_its_commands(service):
    root = service.new_folder({})
    commit(root, {"a.txt": ""})
    run_git(root, "config", "core.fsmonitor", f"touch {root}/ran; false")
    assert listed(service, service.index(root))[0] == {"a.txt"}
    assert not (root / "ran").exists()


def test_only_what_differs_is_parsed_again_in_a_folder_or_its_worktree(service):
    root = service.new_folder({})
    commit(root, novel_code(5))
    project = service.index(root)
    assert (project.indexed["parsed"], project.reindex()["parsed"]) == (5, 0)
    tree = service.new_folder({})
    run_git(root, "worktree", "add", "-q", tree)
    write_files(tree, novel_code(1, functions=1))
    other = service.index(tree).indexed
    assert (other["parsed"], other["symbols"], project.reindex()["symbols"]) == (1, 161, 200)


def test_an_edit_that_keeps_size_and_time_is_noticed(service):
    project = service.index({"a.py": "def a(): ..."})
    service.call("unwatch_folder", path=str(project.root))
    before = (project.root / "a.py").stat()
    project.write({"a.py": "# no symbols"})
    os.utime(project.root / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.reindex()["symbols"] == 0


def test_namesakes_get_their_own_names(service):
    first, second = (service.index(service.new_folder({"twin/a.txt": ""}) / "twin") for _ in range(2))
    assert (first.repo, second.repo, first.reindex()["repo"]) == ("twin", "twin-2", "twin")


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/", "root or a home"), ("~", "root or a home"), ("/no/such", "no folder"), (__file__, "is a file")],
)
def test_what_is_no_project_folder_is_refused(service, path, cause):
    with pytest.raises(Refused, match=cause):
        service.call("index_folder", path=path)

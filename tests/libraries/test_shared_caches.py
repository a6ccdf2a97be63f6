"""Go's module cache, Cargo's registry and source jars, which all the projects of a machine share."""

import io
from zipfile import ZipFile

import pytest

from symhive.base.errors import NotFoundError
from tests.support.packages import Installation
from tests.support.views import split_files


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """The user's home is `../user`, seen from the project."""
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("GOROOT", str(tmp_path / "toolchain"))
    for name in ("GOPATH", "GOMODCACHE", "CARGO_HOME", "GRADLE_USER_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path.resolve() / "user"


def outside(project, symbol_id):
    rows = project.call("get_dependencies", symbol_id=symbol_id).outside
    return {(row.definition.id.rpartition("/")[2], row.package, row.version) for row in rows if row.definition}


def under(folder, fixture):
    return {f"{folder}/{path}": text for path, text in split_files(fixture).items()}


GO_APP = split_files("""
    #- go.mod
    module shop

    require (
        example.com/Acme/web/v2 v2.1.0 // indirect
    )
    #- main.go
    package main

    import ("example.com/Acme/web/v2"; "strings")

    func main() {
        web.New().Get(strings.ToUpper("/"))
    }
""")
GO_WEB = """
    #- web.go
    package web
    type Router struct{}
    func New() *Router { return nil }
    #- methods.go
    package web
    func (r *Router) Get(path string) {}
    #- web_test.go
    package web
    func New() {}
"""
GO_CACHE = "../user/go/pkg/mod/example.com/!acme/web"
GO_FOUND = {
    (each, "example.com/Acme/web/v2", "v2.1.0") for each in ("web.go::New#function", "methods.go::Router.Get#method")
}


def test_go_reads_the_required_version_and_no_other(tmp_path, user):
    project = Installation(
        tmp_path, GO_APP | under(f"{GO_CACHE}/v2@v2.1.0", GO_WEB) | under(f"{GO_CACHE}/v2@v2.2.0", GO_WEB)
    )
    assert outside(project, "main.go::main") == GO_FOUND
    for typed in ("web.New", "example.com/Acme/web/v2::New", "example.com/Acme/web/v2.New"):
        assert project.call("get_symbol", symbol_id=typed).symbol.version == "v2.1.0"
    assert project.call("get_callers", symbol_id="web.Router.Get").total == 1
    cached = f"{user}/go/pkg/mod/example.com/!acme/web"
    assert project.call("get_file_outline", file_path=f"{cached}/v2@v2.1.0/web.go").total == 2
    with pytest.raises(NotFoundError):
        project.call("get_file_outline", file_path=f"{cached}/v2@v2.2.0/web.go")


def test_go_reads_vendor_and_the_standard_library(tmp_path):
    files = GO_APP | under("vendor/example.com/Acme/web/v2", GO_WEB)
    files["vendor/modules.txt"] = "# example.com/Acme/web/v2 v2.1.0\n## explicit\nexample.com/Acme/web/v2\n"
    files["../toolchain/VERSION"] = "go1.22.1\ntime 2024"
    files["../toolchain/src/runtime/a.go"] = "package runtime\n"
    files["../toolchain/src/strings/strings.go"] = "package strings\nfunc ToUpper(s string) string { return s }\n"
    found = outside(Installation(tmp_path, files), "main.go::main")
    assert found == {*GO_FOUND, ("strings.go::ToUpper#function", "std", "go1.22.1")}


def test_go_names_the_replacement_that_is_not_installed(tmp_path):
    replaced = {"go.mod": GO_APP["go.mod"] + "replace example.com/Acme/web/v2 => example.com/fork/web v2.5.0\n"}
    with pytest.raises(NotFoundError, match=r"go\.mod names example\.com/fork/web v2\.5\.0"):
        Installation(tmp_path, GO_APP | replaced).call("get_symbol", symbol_id="web.New")


RUST_APP = split_files("""
    #- Cargo.toml
    [package]
    name = "shop"
    [dependencies]
    json = { package = "tiny-json", version = "1" }
    #- Cargo.lock
    [[package]]
    name = "shop"
    version = "0.1.0"
    dependencies = [
     "tiny-json 1.0.3",
    ]

    [[package]]
    name = "tiny-json"
    version = "1.0.3"
    source = "registry"

    [[package]]
    name = "tiny-json"
    version = "2.0.0"
    source = "registry"
    #- src/main.rs
    fn main() {
        json::parse("1").len();
    }
""")
RUST_JSON = """
    #- src/lib.rs
    mod read;
    mod value;
    pub use crate::read::parse;
    #- src/read.rs
    use crate::value::Value;
    pub fn parse(text: &str) -> Value { Value }
    #- src/value/mod.rs
    mod size;
    pub struct Value;
    #[macro_export]
    macro_rules! null { () => { Value } }
    #- src/value/size.rs
    use super::Value;
    impl Value { pub fn len(&self) -> usize { 0 } }
"""


def test_rust_reads_the_crate_that_the_lock_file_gives_the_importer(tmp_path):
    registry = "../user/.cargo/registry/src/index-0123"
    files = RUST_APP | under(f"{registry}/tiny-json-1.0.3", RUST_JSON) | under(f"{registry}/tiny-json-2.0.0", RUST_JSON)
    project = Installation(tmp_path, files)
    ids = ("read.rs::parse#function", "size.rs::Value.len#method")
    assert outside(project, "src/main.rs::main") == {(each, "tiny-json", "1.0.3") for each in ids}
    assert project.call("get_symbol", symbol_id="json::parse").symbol.version == "1.0.3"
    assert project.call("get_symbol", symbol_id="json::null").symbol.kind == "macro"


def test_rust_lists_callers_of_a_crate_that_is_not_installed(tmp_path):
    answer = Installation(tmp_path, RUST_APP).call("get_callers", symbol_id="json::parse")
    assert [(each.line, each.confidence) for each in answer.callers] == [(2, "high")]
    assert "Cargo.lock names tiny-json 1.0.3" in answer.notes[0]


def jar(path, text):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(path, text)
    return data.getvalue()


def pom(inside):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><project xmlns="http://maven.apache.org/POM/4.0.0">{inside}</project>'
    )


def naming(name, version=""):
    return f"<groupId>org.acme</groupId><artifactId>{name}</artifactId><version>{version}</version>"


JAVA_APP = {
    "src/Shop.java": 'import org.acme.http.Client;\nclass Shop { void buy() { Client.open().get("/").close(); } }\n'
}
JARS = {
    ("http", "3.1", "-sources.jar"): jar(
        "org/acme/http/Client.java",
        "package org.acme.http; import org.acme.io.*;\n"
        "public class Client { public static Client open() {} public Stream get(String url) {} }",
    ),
    ("http", "3.1", ".pom"): pom(f"<dependencies><dependency>{naming('io', '1.2')}</dependency></dependencies>"),
    ("io", "1.2", "-sources.jar"): jar(
        "org/acme/io/Stream.java", "package org.acme.io; public class Stream { public void close() {} }"
    ),
    ("base", "7", ".pom"): pom(
        "<properties><http.version>3.0</http.version></properties><dependencyManagement><dependencies>"
        f"<dependency>{naming('http', '${http.version}')}</dependency></dependencies></dependencyManagement>"
    ),
}
MAVEN = pom(
    f"<parent>{naming('base', '7')}</parent><properties><http.version>3.1</http.version></properties>"
    f"<dependencies><dependency>{naming('http')}</dependency></dependencies>"
)
IN_MAVEN = "../user/.m2/repository/org/acme/{0}/{1}/{0}-{1}{2}"
IN_GRADLE = "../user/.gradle/caches/modules-2/files-2.1/org.acme/{0}/{1}/hash{2}.d/{0}-{1}{2}"
CATALOGUE = '[versions]\nacme = "3.1"\n[libraries]\nhttp = { module = "org.acme:http", version.ref = "acme" }\n'


@pytest.mark.parametrize(
    ("build", "place"),
    [({"pom.xml": MAVEN}, IN_MAVEN), ({"build.gradle.kts": "", "gradle/libs.versions.toml": CATALOGUE}, IN_GRADLE)],
    ids=["maven", "gradle"],
)
def test_java_reads_source_jars(tmp_path, build, place):
    project = Installation(tmp_path, JAVA_APP | build | {place.format(*key): data for key, data in JARS.items()})
    assert outside(project, "Shop.buy") == {
        ("Client.java::Client.open#method", "org.acme:http", "3.1"),
        ("Client.java::Client.get#method", "org.acme:http", "3.1"),
        ("Stream.java::Stream.close#method", "org.acme:io", "1.2"),
    }
    row = project.call("get_symbol", symbol_id="org.acme.io.Stream.close").symbol
    assert project.call("get_symbol", symbol_id=row.id).symbol.source == "public void close() {}"
    assert project.call("get_callers", symbol_id="Client.open").total == 1


def test_java_names_the_artifact_whose_sources_are_missing(tmp_path):
    project = Installation(tmp_path, JAVA_APP | {"build.gradle": "implementation 'org.acme:http:3.1'"})
    with pytest.raises(NotFoundError, match=r"source jar is not downloaded.*build\.gradle names org\.acme:http 3\.1"):
        project.call("get_symbol", symbol_id="Client.open")


def test_a_method_of_what_a_missing_library_returns_is_left_over(tmp_path):
    answer = Installation(tmp_path, GO_APP).call("get_callers", symbol_id="web.Router.Get")
    assert (answer.total, [each.line for each in answer.leftovers.lines]) == (0, [6])


def test_a_file_that_cannot_be_read_costs_only_itself(tmp_path):
    files = GO_APP | under(f"{GO_CACHE}/v2@v2.1.0", GO_WEB) | {f"{GO_CACHE}/v2@v2.1.0/a.go": b"\0\1\2"}
    files["other.go"] = 'package main\nimport "example.com/Acme/web/v2"\nfunc other() { unknown.Call(); web.New() }\n'
    project = Installation(tmp_path, files)
    assert outside(project, "main.go::main") == GO_FOUND
    assert len(outside(project, "other")) == 1

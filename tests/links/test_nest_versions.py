from symhive.features.links.index import Routes
from tests.support.views import view_of

CONTROLLERS = """
    #- src/cats.controller.ts
    @Controller("cats")
    export class Cats {
      @Get() list() {}
      @Get("new") @Version(["2", "3"]) newer() {}
      @Get("any") @Version(VERSION_NEUTRAL) neutral() {}
    }
    @Controller({ path: "dogs", version: "4" })
    export class Dogs {
      @Get() list() {}
    }
    #- src/main.ts
    app.setGlobalPrefix("api");
    app.enableVersioning(%s);
"""


def patterns(options):
    return sorted(each.pattern for each in view_of(CONTROLLERS % options).derived(Routes).all)


def test_a_version_in_the_url_follows_the_global_prefix():
    assert patterns('{ type: VersioningType.URI, defaultVersion: "1" }') == [
        "/api/cats/any",
        "/api/v1/cats",
        "/api/v2/cats/new",
        "/api/v3/cats/new",
        "/api/v4/dogs",
    ]


def test_a_version_in_a_header_leaves_the_path_alone():
    assert patterns('{ type: VersioningType.HEADER, header: "V" }') == [
        "/api/cats",
        "/api/cats/any",
        "/api/cats/new",
        "/api/dogs",
    ]

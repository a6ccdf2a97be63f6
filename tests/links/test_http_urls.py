"""How a URL is worked out, and which route and service it reaches."""

from tests.support.http_links import USERS_SERVER, check_links


def test_urls_from_constants_objects_conditions_and_helpers():
    check_links(
        USERS_SERVER,
        """
        #- web/urls.ts
        export const API = "/api";
        export const URLS = { users: { all: `${API}/users`, one: (id) => `${API}/users/${id}` } } as const;
        export enum Paths { Me = "/api/users/me" }
        #- web/a.ts
        import { API, Paths, URLS } from "./urls";
        function run(id, mine) {
          fetch(URLS.users.all);  // --> index
          fetch(URLS.users.one(id));  // --> show
          fetch(URLS["users"].one("me"));  // --> me
          fetch(Paths.Me);  // --> me
          fetch(mine ? "/api/users/me" : `/api/users/${id}`);  // --> me show
          fetch([API, "users", id].join("/"));  // --> show
          fetch("/api/users/" + window.parts.join("/"));
          let url = "/api/users";
          fetch(url);  // --> index
          if (id) url += "/" + id;
          fetch(url);  // --> index show
          url = "/api/users/me";
          fetch(url);  // --> me
        }
        """,
    )


def test_only_the_assignments_that_reach_a_request_count():
    check_links(
        USERS_SERVER,
        """
        #- jobs/script.py
        import requests
        url = "http://localhost/api/users"
        requests.get(url)  # --> index
        url = url + "/me"
        requests.get(url)  # --> me
        #- jobs/module.py
        import requests
        url = "http://localhost/api/users"
        def unrelated():
            url = "http://localhost/api/users/me"
        def run():
            requests.get(url)  # --> index
        """,
    )


def test_a_wrapper_that_is_handed_the_url_makes_its_callers_the_links():
    check_links(
        USERS_SERVER,
        """
        #- web/http.ts
        function transmit(verb, where, options = {}) {
          const full = where.startsWith("http") ? where : `/api${where}`;
          return fetch(full, { ...options, method: verb });
        }
        export const load = (where) => transmit("GET", where);
        export function useRemote() {
          return { erase: useCallback((where) => transmit("DELETE", where), []) };
        }
        export function describe({ where, method = "GET" }) { return transmit(method, where); }
        export function get(key) { return localStorage.getItem(key); }
        export function Saver({ target }) { return <b onClick={() => transmit("PUT", target)} />; }
        #- web/a.tsx
        import { describe, get, load as read, Saver, useRemote } from "./http";
        const { erase } = useRemote();
        read("/users");  // --> index
        erase(`/users/${id}`);  // --> remove
        describe({ where: "/users", method: "POST" });  // --> create
        describe({ where: "/users/me" });  // --> me
        get("/api/users");
        const page = <Saver target={`/users/${id}`} />;  // --> update
        """.replace("web/http.ts", "web/http.tsx"),
    )


def test_a_wrapper_may_pass_on_all_its_arguments():
    check_links(
        USERS_SERVER,
        """
        #- web/a.ts
        const relay = (...all) => fetch(...all);
        relay("/api/users", { method: "POST" });  // --> create
        #- jobs/a.py
        import requests
        def relay(*args, **kwargs):
            return requests.request(*args, **kwargs)
        relay("PUT", url="http://localhost/api/users/1")  # --> update
        """,
    )


def test_a_wrapper_that_holds_the_url_is_the_link_itself():
    check_links(
        USERS_SERVER,
        """
        #- jobs/a.py
        import requests
        def user(who):
            return requests.get(f"http://localhost/api/users/{who}")  # --> show
        user("ann")
        user(3)
        user("me")  # --> me
        """,
    )


def test_a_class_gets_its_base_from_its_constructor_or_its_subclasses():
    check_links(
        USERS_SERVER,
        """
        #- jobs/a.py
        import requests
        class Remote:
            def __init__(self, root):
                self.root = root
                self.session = requests.Session()
            def send(self, method, path, **more):
                return self.session.request(method, self.root + path, **more)
        Remote("http://localhost/api").send("POST", "/users")  # --> create
        class Users(Remote):
            def __init__(self):
                super().__init__("http://localhost/api/users")
        Users().send("GET", "/me")  # --> me
        #- web/b.ts
        class Crud {
          constructor(private root: string) {}
          send({ id, ...options }) { return fetch(`${this.root}/${id}`, { ...options }); }
        }
        class People extends Crud { constructor() { super("/api/users"); } }
        function run(people: People) {
          people.send({ id: 1, method: "DELETE" });  // --> remove
        }
        #- web/a.ts
        abstract class Resource {
          protected name: string;
          all() { return fetch(`/api/${this.name}`); }  // --> index
        }
        class Users extends Resource { name = "users"; }
        """,
    )


def test_a_setting_that_is_overridden_when_the_program_runs_is_unknown():
    check_links(
        USERS_SERVER,
        """
        #- web/a.ts
        const config = { url: "unset", ...window.config };
        fetch(`${config.url}api/users`);  // --> index
        """,
    )


def test_recursion_ends():
    check_links(
        USERS_SERVER,
        """
        #- web/a.js
        const a = b + "/x", b = a + "/y";
        function retry(url) { return fetch(url).catch(() => retry(url)); }
        function grow(url) { return grow(url + url) + grow(url); }
        fetch(a); fetch(grow("/"));
        retry("/api/users");  // --> index
        """,
    )


def service(name):
    return f"""
        #- {name}/package.json
        {{}}
        #- {name}/app.js
        const app = require("express")();
        function {name}Health() {{}}
        function {name}List() {{}}
        app.get("/health", {name}Health);
        app.get("/{name}", {name}List);
    """


def test_two_services_with_one_path_never_get_each_others_callers():
    check_links(
        service("orders"),
        service("users"),
        """
        #- orders/a.test.js
        require("supertest")(app).get("/health");  // --> ordersHealth
        require("supertest")(app).get("/users");
        #- orders/remote.js
        fetch("http://user-service:8080/health");  // --> usersHealth
        fetch(`${process.env.USERS_URL}/health`);  // --> usersHealth
        fetch(`${process.env.USERS_URL}/orders`);
        fetch(`${process.env.PAYMENTS_URL}/users`);
        fetch(`${process.env.GITHUB_API}/orders`);
        #- users/page.html
        <a href="/health">x</a>  <!-- --> usersHealth -->
        #- web/unclear.js
        fetch("/health");
        #- web/clear.js
        fetch("/orders");  // --> ordersList
        fetch("/health");  // --> ordersHealth?
        """,
    )


def test_a_link_to_a_file_is_none_to_a_route_of_parameters_alone():
    check_links("""
        #- app.js
        function page() {}
        express().get("/:slug", page);
        #- index.html
        <link href="/favicon.ico">
        <a href="/about">x</a>  <!-- --> page? -->
    """)


def test_a_route_that_a_test_declares_serves_no_other_code():
    check_links("""
        #- tests/one/test_a.py
        from flask import Flask
        app = Flask(__name__)
        @app.get("/thing")
        def thing(): ...
        def test(client):
            client.get("/thing")  # --> thing
        #- tests/two/test_b.py
        def test(client):
            client.get("/thing")
        #- web/a.js
        fetch("/thing");
    """)

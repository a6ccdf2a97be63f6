"""Each client library, against one server."""

import random

import pytest

from tests.support.http_links import USERS_SERVER, check_links, files_of, links_in
from tests.support.views import view_of

CLIENTS = {
    "fetch": """
        #- web/a.ts
        fetch("/api/users");  // --> index
        fetch(`/api/users/${id}`, { method: "DELETE" });  // --> remove
        window.fetch("/api/users/" + id, { headers, method: "put" });  // --> update
        fetch(new Request("/api/users", { method: "POST" }));  // --> create
        fetch(new URL("/api/users/me", location.origin));  // --> me
        new EventSource("/api/users?live=1");  // --> index
        const xhr = new XMLHttpRequest();
        xhr.open("POST", "/api/users");  // --> create
        fetch("/users");
        fetch("https://api.github.com/api/users");
        // fetch("/api/users");
        new Map().get("/api/users");
        cache.get("/api/users");
    """,
    "axios": """
        #- web/client.ts
        import axios from "axios";
        const service = axios.create({ baseURL: "/api" });
        export default service;
        #- web/a.ts
        import axios from "axios";
        import send from "./client";
        axios.get("/api/users");  // --> index
        axios({ url: "/api/users", method: "post" });  // --> create
        axios.request({ url: `/api/users/${id}`, method: "put" });  // --> update
        axios.get("/users/me");  // --> me?
        send.delete(`users/${id}`);  // --> remove
        #- web/b.ts
        import ask from "./client";
        ask({ url: "/users/me" });  // --> me
    """,
    "rtk query": """
        #- web/a.ts
        const USERS = "/api/users";
        export const api = base.injectEndpoints({
          endpoints: (builder) => ({
            all: builder.query<User[], void>({ query: () => USERS }),  // --> index
            one: builder.query({ query: (name) => ({ url: `${USERS}/${name}` }) }),  // --> show
            add: builder.mutation({ query: (body) => ({ url: USERS, method: "POST", body }) }),  // --> create
            drop: builder.mutation({  // --> remove?
              query(id) { return { url: `users/${id}`, method: "DELETE" }; },
            }),
          }),
        });
        database.query({ query: () => USERS });
    """,
    "a client that only an interface describes": """
        #- web/a.ts
        interface Sender { post(url: string): Promise<void> }
        class Users {
          constructor(private requests: Sender) {}
          add() { return this.requests.post("/api/users"); }  // --> create?
        }
        abstract class Base {
          abstract itemRoute(id: string): string;
          drop(id: string) { return fetch(this.itemRoute(id), { method: "DELETE" }); }  // --> remove
        }
        class People extends Base { itemRoute = (id: string) => `/api/users/${id}`; }
    """,
    "mocks": """
        #- web/a.test.ts
        import nock from "nock";
        import { http } from "msw";
        nock("http://localhost").get("/api/users");
        http.get("/api/users", () => []);
        #- jobs/test_a.py
        import responses
        from django.test import RequestFactory
        responses.get("http://localhost/api/users")
        client = RequestFactory()
        client.get("/api/users")
    """,
    "jquery": """
        #- web/a.js
        $.ajax({ url: "/api/users", type: "post" });  // --> create
        $.ajax("/api/users");  // --> index
        $.getJSON("/api/users/me", function () {});  // --> me
    """,
    "angular": """
        #- web/a.ts
        import { HttpClient } from "@angular/common/http";
        import { inject } from "@angular/core";
        export class Users {
          private other = inject(HttpClient);
          private url = `${environment.apiUrl}/users`;
          constructor(private backend: HttpClient) {}
          all() { return this.backend.get<User[]>("/api/users"); }  // --> index
          add() { return this.other.post("/api/users", {}); }  // --> create
          drop(id) { return this.backend.request("DELETE", `${this.url}/${id}`); }  // --> remove?
        }
    """,
    "generated": """
        #- web/sdk.ts
        import { request as __request } from "./core/request";
        export class Users {
          static all() { return __request(OpenAPI, { method: "GET", url: "/api/users" }); }  // --> index?
          one() { return this.request({ path: `/api/users/{id}`.replace("{id}", id), method: "PUT" }); }  // --> update?
          drop(opts) { return (opts.client ?? client).delete({ url: "/api/users/{id}", ...opts }); }  // --> remove?
          add() { return client.POST("/api/users", { body }); }  // --> create?
        }
    """,
    "browsers": """
        #- web/a.cy.ts
        cy.request("POST", "/api/users");  // --> create
        cy.request({ method: "PUT", url: `/api/users/${id}` });  // --> update
        cy.intercept("GET", "/api/users");
        #- web/b.spec.ts
        import { test } from "@playwright/test";
        test("a", async ({ page, request }) => {
          await page.goto("/api/users/me");  // --> me
          await request.get("/api/users");  // --> index
        });
    """,
    "python": """
        #- jobs/a.py
        import os, httpx, requests
        from requests import delete as drop
        from urllib.request import Request, urlopen
        BASE = os.environ.get("API_URL", "http://localhost:8000")

        async def run(session: requests.Session, user):
            requests.get(BASE + "/api/users")  # --> index
            requests.request("POST", url=f"{BASE}/api/users")  # --> create
            session.put("%s/api/users/%d" % (BASE, user.id))  # --> update
            drop("{}/api/users/{}".format(BASE, 3))  # --> remove
            urlopen(Request(f"{BASE}/api/users", method="POST"))  # --> create
            async with httpx.AsyncClient(base_url="http://localhost/api") as remote:
                await remote.get("/users/me")  # --> me
            requests.get(BASE).json().get("/api/users")
    """,
    "go": """
        #- tool/a.go
        package tool
        import ("fmt"; "net/http"; "github.com/go-resty/resty/v2")
        const base = "http://localhost:8080/api"
        type Client struct { inner *http.Client }
        func users() string { return base + "/users" }
        func (c *Client) Run(id int) {
            http.Get(users())  // --> index
            c.inner.Post(base+"/users", "", nil)  // --> create
            address := fmt.Sprintf("%s/users/%d", base, id)
            http.NewRequestWithContext(ctx, http.MethodDelete, address, nil)  // --> remove
            resty.New().R().SetBody(1).Put(address)  // --> update
        }
    """,
    "java": """
        #- jvm/A.java
        import org.springframework.web.client.RestTemplate;
        import org.springframework.web.reactive.function.client.WebClient;
        class A {
          static final String BASE = "http://localhost/api";
          RestTemplate rest;
          WebClient web = WebClient.builder().baseUrl(BASE).build();
          WebClient.Builder builder;
          void run(long id) {
            builder.build().get().uri("http://server/api/users").retrieve();  // --> index
            rest.getForObject(BASE + "/users/{id}", User.class, id);  // --> show
            rest.exchange(String.format("%s/users/%d", BASE, id), HttpMethod.PUT, null, User.class);  // --> update
            web.post().uri("/users").retrieve();  // --> create
            HttpRequest.newBuilder().uri(URI.create(BASE + "/users/" + id)).DELETE().build();  // --> remove
            new Request.Builder().url(BASE + "/users/me").build();  // --> me
          }
        }
        #- jvm/Users.java
        @FeignClient(name = "server", path = "/api")
        interface Users {
          @GetMapping("/users/{id}")  // --> show
          User one(long id);
          @RequestMapping(method = RequestMethod.POST, value = "/users")  // --> create
          User add(User user);
        }
        #- jvm/Api.kt
        import retrofit2.http.GET
        import io.ktor.client.HttpClient
        interface Api {
          @GET("api/users/me")  // --> me
          suspend fun me(): User
        }
        suspend fun drop(remote: HttpClient, id: Int) = remote.delete("/api/users/$id")  // --> remove
    """,
    "dotnet": """
        #- net/A.cs
        class A {
          private readonly HttpClient _inner;
          private const string Root = "api/users";
          async Task Run(int id) {
            await _inner.GetFromJsonAsync<User>($"{Root}/{id}");  // --> show
            await _inner.PostAsJsonAsync(Root, id);  // --> create
            var message = new HttpRequestMessage(HttpMethod.Delete, $"/api/users/{id}");  // --> remove
          }
        }
    """,
    "ruby": """
        #- tool/a.rb
        class A
          def run(id)
            Faraday.get("http://localhost/api/users/#{id}")  # --> show
            HTTParty.post "http://localhost/api/users", body: {}  # --> create
          end
        end
    """,
    "php": """
        #- tool/a.php
        <?php
        use Illuminate\\Support\\Facades\\Http;
        use GuzzleHttp\\Client;
        function run($user) {
            Http::withToken("a")->put("http://localhost/api/users/{$user->id}");  // --> update
            $remote = new Client(["base_uri" => "http://localhost/api"]);
            $remote->request("DELETE", "users/" . $user->id);  // --> remove
        }
    """,
    "rust": """
        #- tool/a.rs
        async fn run(remote: &reqwest::Client, id: u32) {
            remote.delete(format!("http://localhost/api/users/{id}")).send();  // --> remove
            reqwest::get(&format!("{}/api/users", "http://localhost")).await;  // --> index
        }
    """,
    "components": """
        #- web/A.vue
        <template><a :href="'/api/users/' + id">x</a></template>  <!-- --> show -->
        <script setup>
        const { data } = await useFetch("/api/users");  // --> index
        </script>
        #- web/B.svelte
        <a href={`/api/users/${id}`}>x</a>  <!-- --> show -->
        <a href="/api/users/{id}">x</a>  <!-- --> show -->
        #- web/C.tsx
        const ME = "/api/users/me";
        export const C = () => (
          <form method="post" action="/api/users">  {/* --> create */}
            <a href={ME}>href="/api/users"</a>  {/* --> me */}
          </form>
        );
    """,
}


@pytest.mark.parametrize("name", CLIENTS)
def test_client(name):
    check_links(USERS_SERVER, CLIENTS[name])


def test_a_file_as_windows_saves_it_gives_the_same_links():
    for name in ("python", "go", "components"):
        files = files_of(CLIENTS[name])
        check_links(USERS_SERVER, {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()})


def test_half_written_code_raises_nothing():
    chance, files = random.Random(0), files_of(*CLIENTS.values())
    damaged = {}
    for number, (path, text) in enumerate(sorted(files.items()) * 3):
        start = chance.randrange(len(text))
        damaged[f"{number}/{path}"] = text[:start] + chance.choice("\"'`({[<.%é") + text[start + chance.randrange(40) :]
    assert links_in(view_of(files_of(USERS_SERVER, damaged)))

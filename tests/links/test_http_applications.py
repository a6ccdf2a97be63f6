"""Each framework's test client, names for routes and templates."""

from tests.support.http_links import check_links


def test_django():
    check_links("""
        #- shop/urls.py
        from django.urls import path
        from shop import views
        urlpatterns = [
            path("items/", views.Items.as_view(), name="items"),
            path("items/<int:pk>/", views.item, name="item"),
            path("items/<slug:slug>/", views.by_slug),
        ]
        #- shop/views.py
        from django.shortcuts import redirect
        from django.urls import reverse
        class Items:
            def get(self, request): ...
            def post(self, request):
                return redirect("item", pk=1)  # --> item
        def item(request, pk): ...
        def by_slug(request, slug): ...
        def absolute(name):
            return "https://shop.example" + reverse(name)
        def mail():
            return absolute("item")  # --> item
        #- shop/templates/item.html
        <a href="{% url 'item' 1 %}">x</a>  {# --> item #}
        <form method="post" action="{% url 'items' %}">  {# --> post #}
        {# <a href="{% url 'item' 1 %}"> #}
        <a href="/items/{{ item.slug }}/">x</a>  {# --> by_slug #}
        <a href="items/">relative</a>
        <button hx-post="/items/">  {# --> post #}
        <script>
          const url = "{{ base }}/items/";
          fetch(url, { method: "POST" });  // --> post
        </script>
        #- shop/tests/test_items.py
        from django.test import TestCase
        from django.urls import reverse
        class ItemsTest(TestCase):
            def setUp(self):
                self.url = f"/items/{self.item.pk}/"
            def test(self):
                self.client.get(self.url)  # --> item
                self.client.get("/items/blue/")  # --> by_slug
                self.client.post(reverse("items"))  # --> post
            def test_another(self):
                self.url = "/items/"
                self.client.get(self.url)  # --> get
    """)


def test_flask():
    check_links("""
        #- app.py
        from flask import Flask, url_for
        app = Flask(__name__)
        @app.route("/login", methods=["GET", "POST"])
        def login(): ...
        @app.get("/")
        def home():
            return url_for("login")  # --> login?
        #- templates/a.html
        <a href="{{ url_for('home') }}">x</a>  {# --> home #}
        #- tests/test_a.py
        def test(client):
            client.post("/login")  # --> login
            with app.test_client() as other:
                other.get("/")  # --> home
    """)


def test_rails():
    check_links("""
        #- config/routes.rb
        Rails.application.routes.draw do
          resources :posts
          resource :session do
            get :verify
          end
        end
        #- app/controllers/sessions_controller.rb
        class SessionsController < ApplicationController
          def verify; end
        end
        #- app/views/posts/_form.html.erb
        <%= form_with(model: post) do |form| %>  <%# --> create? update? %>
        #- app/views/posts/edit.html.erb
        <%= form_for @post do |form| %>  <%# --> update? %>
        <%= form_with model: @post, url: "https://elsewhere.org" do |form| %>
        <%= link_to "Verify", verify_session_path %>  <%# --> verify %>
        <%= link_to "Delete --> destroy", post_path(@post),
                    method: :delete %>
        #- app/controllers/posts_controller.rb
        class PostsController < ApplicationController
          def index; end
          def show; end
          def destroy; end
          def update; end
          def create
            redirect_to posts_path  # --> index?
            file_path
          end
        end
        #- app/views/posts/index.html.erb
        <%= link_to "Show", post_path(post) %>  <%# --> show? %>
        <%= link_to "Delete", post_path(post), method: :delete %>  <%# --> destroy %>
        <%= form_with url: posts_path do %>  <%# --> create %>
        <%= link_to "All", "/posts" %>  <%# --> index %>
        <a href="/posts/<%= post.id %>">x</a>  <%# --> show %>
        #- spec/controllers/posts_controller_spec.rb
        RSpec.describe PostsController do
          it("shows") { get :show, params: { id: 1 } }  # --> show
          it("does not verify") { get :verify }
        end
        #- app/views/posts/_row.html.erb
        <%= form_with model: @post do |form| %>  <%# --> create? update? %>
        #- spec/requests/posts_spec.rb
        RSpec.describe "Posts" do
          it "works" do
            get "/posts/#{record.id}"  # --> show
            get "/posts.json"  # --> index
            post posts_url, params: { title: "a" }  # --> create
            delete post_path(record)  # --> destroy
          end
        end
    """)


def test_laravel():
    check_links("""
        #- routes/web.php
        <?php
        use Illuminate\\Support\\Facades\\Route;
        Route::get('/books/{id}', [BookController::class, 'show'])->name('books.show');
        Route::put('/books/{id}', [BookController::class, 'update']);
        #- app/BookController.php
        <?php
        class BookController {
            public function show($id) {}
            public function update($id) {
                return redirect()->route('books.show', $id);  // --> show
            }
        }
        #- app/Book.php
        <?php
        class Book {
            public function getUrl(string $path = '') {
                return url('/' . implode('/', ['books', urlencode($this->slug), trim($path, '/')]));
            }
        }
        #- resources/views/book.blade.php
        <a href="{{ route('books.show', $book) }}">x</a>  {{-- --> show --}}
        <form action="{{ url('/books/' . $book->id) }}" method="POST">  {{-- --> update --}}
            @method('PUT')
        </form>
        #- tests/BookTest.php
        <?php
        class BookTest extends TestCase {
            public function test(Book $book) {
                $this->get($book->getUrl());  // --> show
                $this->get($book->getUrl('/edit'));
                $this->get("/books/{$book->id}");  // --> show
                $this->actingAs($user)->putJson('/books/' . $book->id, []);  // --> update
            }
        }
    """)


def test_express_with_supertest():
    check_links("""
        #- app.js
        const app = require("express")();
        function list() {}
        function add() {}
        app.get("/cats", list);
        app.post("/cats", add);
        #- test/cats.test.js
        const request = require("supertest");
        describe("cats", () => {
          let agent, url;
          beforeEach(() => {
            agent = request.agent(app);
            url = "/cats";
          });
          it("works", async () => {
            await request(app).get("/cats").expect(200);  // --> list
            await agent.post(url);  // --> add
            await app.inject({ method: "POST", url });  // --> add
          });
        });
    """)


def test_spring_with_thymeleaf():
    check_links("""
        #- src/main/Pets.java
        @Controller
        class Pets {
          @GetMapping("/pets/{id}") String show() {}
          @PostMapping("/pets/{id}") String save() {}
        }
        #- src/main/templates/pet.html
        <a th:href="@{/pets/{id}(id=${pet.id})}">x</a>  <!-- --> show -->
        <form th:action="@{|/pets/${pet.id}|}" method="post">  <!-- --> save -->
        #- src/test/PetsTest.java
        import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
        class PetsTest {
          private String url;
          WebTestClient web;
          void setUp() { url = "/pets/1"; }
          void test() {
            mvc.perform(post(url));  // --> save
            web.get().uri("/pets/{id}", 1).exchange();  // --> show
            given().when().get("/pets/2").then();  // --> show
          }
        }
    """)


def test_flask_restful():
    check_links("""
        #- app.py
        from flask import Blueprint, Flask
        from flask_restful import Api, Resource
        app = Flask(__name__)
        blueprint = Blueprint("api", __name__, url_prefix="/api")
        api = Api(app)
        class Cats(Resource):
            def get(self): ...
            def delete(self): ...
        api.add_resource(Cats, "/api/cats", "/api/cats/<id>")
        @blueprint.route(tenant_rule("/login"))
        def login(): ...
        @app.route(compute())
        def anywhere(): ...
        #- web/a.js
        fetch("/api/cats");  // --> get
        fetch("/api/cats/1", { method: "DELETE" });  // --> delete
        fetch("/api/login");  // --> login
        fetch("/");
    """)


def test_a_first_segment_may_name_the_service_behind_a_gateway():
    check_links("""
        #- account-service/pom.xml
        #- account-service/Accounts.java
        class Accounts {
          @GetMapping("/{name}") void byName() {}
          @GetMapping("/current") void account() {}
        }
        #- statistics-service/pom.xml
        #- statistics-service/Statistics.java
        class Statistics {
          @GetMapping("/current") void statistics() {}
          @GetMapping("/public/charts") void charts() {}
        }
        #- statistics-service/AccountClient.java
        @FeignClient(name = "account-service")
        interface AccountClient {
          @GetMapping("/accounts/{name}")  // --> byName?
          Account one(String name);
          @GetMapping("/statistics/current")
          Account misdirected();
        }
        #- gateway/pom.xml
        #- gateway/a.js
        fetch("/accounts/current");  // --> account?
        fetch("/api/statistics/current");  // --> statistics?
        fetch("/people/current");
        fetch("api/charts");
    """)


def test_asp_net_with_razor():
    check_links("""
        #- Controllers/OrderController.cs
        public class OrderController : Controller {
            [HttpGet] public IActionResult Detail() => View();
            [HttpPost] public IActionResult Cancel() => View();
        }
        #- Controllers/CartController.cs
        public class CartController : Controller { [HttpPost] public IActionResult Clear() => View(); }
        #- Views/Order/Detail.cshtml
        <a asp-action="Detail">x</a>  <!-- --> Detail -->
        <form asp-action="Cancel"></form>  <!-- --> Cancel -->
        <form asp-action="Clear" asp-controller="Cart" method="post"></form>  <!-- --> Clear -->
        <a asp-controller="Cart" asp-action="Detail">x</a>
        <div data-next="@Url.Action("Clear", "Cart")"></div>  <!-- --> Clear -->
    """)


def test_a_go_test_request_counts_only_where_a_router_sees_it():
    check_links("""
        #- main.go
        package main
        import "net/http"
        func list(w http.ResponseWriter, r *http.Request) {}
        func main() { http.HandleFunc("GET /cats", list) }
        #- routed_test.go
        package main
        import "net/http/httptest"
        func TestRouted() { mux.ServeHTTP(w, httptest.NewRequest("GET", "/cats", nil)) }  // --> list
        #- direct_test.go
        package main
        import "net/http/httptest"
        func TestDirect() {
            c, _ := gin.CreateTestContext(w)
            c.Request = httptest.NewRequest("GET", "/cats", nil)
        }
    """)

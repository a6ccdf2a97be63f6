import pytest

from symhive.features.links.index import Routes
from tests.support.views import split_files, view_of

# Each application, and every route that it has, with its handler.
APPLICATIONS = {
    "express": (
        """
        #- app.js
        const express = require('express');
        const { API } = require('./settings');
        const app = express();
        app.use(API, logged, require('./routes'));
        app.get(['/', '/home'], (req, res) => res.send(app.get('view engine')));
        #- settings.js
        const API = '/api';
        module.exports = { API };
        #- routes/index.js
        const users = require('./users');
        const router = require('express').Router();
        const table = [{ path: '/users', route: users }];
        table.forEach((row) => router.use(row.path, row.route));
        module.exports = router;
        #- routes/users.js
        const controller = require('../controller');
        const users = require('express').Router();
        users.route('/:id').get(auth('read'), controller.show).delete(wrap(controller.remove));
        users.post('/', validate({ a: 1 }), controller.create);
        module.exports = users;
        #- controller.js
        exports.show = (req, res) => {};
        function remove() {}
        const create = catchAsync(async () => {});
        exports.remove = remove;
        exports.create = create;
        #- app.test.js
        app.use('/elsewhere', require('./routes'));
        """,
        "GET / -; GET /home -; GET /api/users/:id show; DELETE /api/users/:id remove; POST /api/users create",
    ),
    "hono": (
        """
        #- index.ts
        import { Hono } from 'hono'
        import books from './books'
        const app = new Hono<{ Bindings: Env }>().basePath('/v1')
        app.route('/books', books)
        app.on(['PUT', 'PATCH'], '/shelf', shelve)
        function shelve() {}
        #- books.ts
        export default new Hono().get('/:id{[0-9]+}', (c) => c.json({})).delete((c) => c.text(a + '/'))
        """,
        "GET /v1/books/:id{[0-9]+} -; DELETE /v1/books/:id{[0-9]+} -; PUT /v1/shelf shelve; PATCH /v1/shelf shelve",
    ),
    "nest": (
        """
        #- src/main.ts
        app.setGlobalPrefix('api');
        #- src/cats/cats.controller.ts
        @Controller({ path: 'cats' })
        export class Cats {
          @ApiOkResponse({ type: [Post] })
          // @Post('old')
          @Get(':id')
          one(@Param('id') id: string) {}
          @Post() create() {}
          helper() {}
        }
        """,
        "GET /api/cats/:id Cats.one; POST /api/cats Cats.create",
    ),
    "flask": (
        """
        #- shop/__init__.py
        def create_app():
            app = Flask(__name__)
            from shop.auth import bp as auth
            from shop import cart
            app.register_blueprint(auth, url_prefix="/account")
            app.register_blueprint(cart.bp)
            app.add_url_rule("/health", view_func=Health.as_view("health"))
        class Health: ...
        #- shop/auth/__init__.py
        bp = Blueprint("auth", __name__, url_prefix="/replaced")
        #- shop/auth/views.py
        from shop.auth import bp
        @bp.route("/login", methods=["GET", "POST"])
        @limited
        def login(): ...
        #- shop/cart.py
        bp = Blueprint("cart", __name__, url_prefix="/cart")
        @bp.get("/")
        def show(): ...
        """,
        "ANY /health Health; GET /account/login login; POST /account/login login; GET /cart/ show",
    ),
    "fastapi": (
        """
        #- main.py
        import items
        class Settings:
            VERSION: str = "v1"
        settings = Settings()
        app = FastAPI()
        app.include_router(items.router, prefix=f"/api/{settings.VERSION}")
        app.include_router(items.router, prefix=environment.OLD)
        #- items.py
        class UserRouter(APIRouter): ...
        router = UserRouter(prefix="/items", tags=["a"])
        @router.put(path="/{id}", status_code=200)
        async def update(id: int): ...
        """,
        "PUT /api/v1/items/{id} update; PUT /${environment.OLD}/items/{id} update",
    ),
    "django": (
        """
        #- site/urls.py
        from django.urls import include, path
        urlpatterns = [path("blog/", include(("blog.urls", "blog"))), path("admin/", admin.site.urls)]
        #- blog/urls.py
        from django.urls import include, path, re_path
        from . import views
        router = DefaultRouter()
        router.register(r"tags", views.Tags)
        drafts = [path("new/", login_required(views.Draft.as_view(form=views.Tags)))]
        urlpatterns = [
            path("", views.index, name="index"),
            re_path(r"^(?P<year>[0-9]{4})/feed\\.xml$", views.index),
            path("drafts/", include(drafts)),
            path("<int:id>/", include([path("edit", views.Draft.as_view())])),
            path("api/", include(router.urls)),
            re_path(r"^v2/", include([*router.urls, re_path(r"^logo(?:/(?P<name>.+))?/.*", views.index)])),
        ]
        #- blog/views.py
        def index(request): ...
        class Draft: ...
        class Tags: ...
        """,
        "ANY /blog/api/tags/ Tags; ANY /blog/v2/tags/ Tags; ANY /blog/api/tags/<pk>/ Tags; "
        "ANY /blog/v2/tags/<pk>/ Tags; ANY /blog/drafts/new/ Draft; "
        "ANY /blog/ index; ANY /blog/<year>/feed.xml index; ANY /blog/<int:id>/edit Draft; "
        "ANY /blog/v2/logo(/<name>)/* index",
    ),
    "gin": (
        """
        #- go.mod
        module shop
        #- main.go
        package main
        import ("github.com/gin-gonic/gin"; "shop/users")
        func main() {
            e := gin.Default()
            v1 := e.Group("/v1", logged())
            users.Register(nil, v1.Group("users").Use(auth))
            e.Handle(http.MethodPut, "/ping", func(c *gin.Context) {})
        }
        #- users/users.go
        package users
        type API struct{}
        func (a *API) Show(c *gin.Context) {}
        func Register(a *API, on gin.IRoutes) { on.GET(":id", auth, a.Show) }
        """,
        "PUT /ping -; GET /v1/users/:id API.Show",
    ),
    "net/http": (
        """
        #- main.go
        package main
        import "net/http"
        type Files struct{}
        func (Files) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
        func item(w http.ResponseWriter, r *http.Request) {}
        func api() http.Handler {
            mux := http.NewServeMux()
            mux.Handle("GET /items/{id}", logged(http.HandlerFunc(item)))
            return mux
        }
        func main() {
            http.Handle("/api/", http.StripPrefix("/api", api()))
            http.Handle("/files/", &Files{})
            http.HandleFunc("POST example.com/{$}", item)
        }
        """,
        "GET /api/items/{id} item; ANY /files/ Files.ServeHTTP; POST / item",
    ),
    "chi": (
        """
        #- main.go
        package main
        import "github.com/go-chi/chi/v5"
        func show(w Writer, r *Request) {}
        func admin() http.Handler { r := chi.NewRouter(); r.Method("PUT", "/", show); return r }
        func tags(on chi.Router) { on.With(paged).Get("/", show) }
        func main() {
            r := chi.NewRouter()
            r.Route("/posts", func(r chi.Router) {
                r.Group(func(r chi.Router) { r.Delete("/{id}", show) })
                r.Route("/tags", tags)
            })
            r.Mount("/admin", admin())
            r.HandleFunc("/ping", show)
        }
        """,
        "PUT /admin show; GET /posts/tags show; DELETE /posts/{id} show; ANY /ping show",
    ),
    "echo": (
        """
        #- main.go
        package main
        import "github.com/labstack/echo/v4"
        func show(c echo.Context) error {}
        func logged(next Handler) Handler {}
        func main() { e := echo.New(); users := e.Group("/users", logged); users.GET("/:id", show, logged) }
        const admin = "/admin"
        func more(e *echo.Echo) { e.GET(path.Join(admin, "login"), show) }
        """,
        "GET /users/:id show; GET /admin/login show",
    ),
    "fiber": (
        """
        #- main.go
        package main
        import "github.com/gofiber/fiber/v2"
        func show(c *fiber.Ctx) error { c.Get("Accept", fallback) }
        func main() {
            app, books := fiber.New(), fiber.New()
            app.Group("/v1").Route("/users", func(on fiber.Router) { on.Post("/:id", logged, show) })
        }
        """,
        "POST /v1/users/:id show",
    ),
    "gorilla": (
        """
        #- main.go
        package main
        import "github.com/gorilla/mux"
        func show(w Writer, r *Request) {}
        func main() {
            r := mux.NewRouter()
            api := r.PathPrefix("/api").Subrouter()
            api.HandleFunc("/cart", show).Name("cart").Methods(http.MethodGet, "POST")
            r.Methods("PUT").Path("/a").Handler(http.HandlerFunc(show))
            r.PathPrefix("/files/").HandlerFunc(show)
        }
        """,
        "GET /api/cart show; POST /api/cart show; PUT /a show; ANY /files/* show",
    ),
    "fastify": (
        """
        #- app.ts
        import Fastify from 'fastify';
        import users from './users';
        const app = Fastify();
        app.register(async (api) => { api.register(users, { prefix: '/users' }) }, { prefix: '/v1' });
        app.register(require('./ping'), { prefix: '/ops' });
        #- ping.js
        module.exports = async function (fastify) { fastify.get('/ping', { logLevel: 'warn' }, async () => 1) }
        #- users.ts
        function show() {}
        export default async function users(on: FastifyInstance) {
          on.route({ method: ['GET', 'HEAD'], url: '/:id', handler: show });
          on.post('/', { schema: {}, handler: show });
        }
        """,
        "GET /ops/ping -; GET /v1/users/:id show; HEAD /v1/users/:id show; POST /v1/users show",
    ),
    "fastify's autoload": (
        """
        #- src/app.js
        fastify.register(autoload, { dir: join(__dirname, 'routes'), options: { prefix: '/v1' } });
        #- src/routes/users/_id/index.js
        export default async function (fastify) { fastify.get('/posts', async () => []) }
        """,
        "GET /v1/users/:id/posts -",
    ),
    "koa": (
        """
        #- app.js
        const Router = require('@koa/router');
        const api = new Router({ prefix: '/api' });
        const users = new Router();
        users.prefix('/users');
        users.get('user', '/:id', show).del('/:id', show);
        api.use('/v1', users.routes(), users.allowedMethods());
        function show() {}
        """,
        "GET /api/v1/users/:id show; DELETE /api/v1/users/:id show",
    ),
    "trpc": (
        """
        #- root.ts
        import { users } from './users';
        export const app = router({ user: users, ops: { ping: t.procedure.query(ping) } });
        function ping() { return db.query(sql) }
        #- users.ts
        const add = adminProcedure.input(schema).mutation(save);
        export const users = createTRPCRouter({ add, list: publicProcedure.query(async () => []) });
        function save() {}
        """,
        "GET /${trpc}/ops.ping ping; POST /${trpc}/user.add save; GET /${trpc}/user.list users.list",
    ),
    "axum": (
        """
        #- src/main.rs
        use axum::{routing::get, Router};
        async fn list() {}
        async fn create() {}
        fn users() -> Router { Router::new().route("/", get(list).post(create).layer(logged)).with_state(db) }
        fn main() {
            let app = Router::new().route("/ping", axum::routing::get(|| async { 1 })).nest("/users", users());
        }
        """,
        "GET /users list; POST /users create; GET /ping -",
    ),
    "actix": (
        """
        #- src/main.rs
        use actix_web::{get, web, App};
        #[get("/{id}")]
        async fn one() {}
        async fn save() { cache.get("/a"); }
        fn books(cfg: &mut web::ServiceConfig) { cfg.service(web::resource("/books").route(web::put().to(save))); }
        fn main() {
            App::new().service(web::scope("/v1").service(one).configure(books)).route("/s", web::post().to(save));
        }
        """,
        "GET /v1/{id} one; PUT /v1/books save; POST /s save",
    ),
    "jax-rs": (
        """
        #- Books.java
        import jakarta.ws.rs.*;
        @Path("/books") class Books {
            @GET @Path("{id}") Book one(@PathParam("id") int id) {}
            @POST @Consumes("a/b") void add() {}
        }
        #- Client.java
        import retrofit2.http.GET;
        interface Client { @GET("books") Call all(); }
        """,
        "GET /books/{id} Books.one; POST /books Books.add",
    ),
    "ktor": (
        """
        #- App.kt
        import io.ktor.server.routing.*
        fun Application.module() {
            routing {
                route("/api") {
                    get { client.get("/other") { accept() } }
                    authenticate("a") { books() }
                }
            }
        }
        #- Books.kt
        import io.ktor.server.routing.*
        const val SHELF = "books"
        fun Route.books() {
            route("/$SHELF") { delete("{id}") { drop() } }
        }
        """,
        "GET /api -; DELETE /api/books/{id} -",
    ),
    "phoenix": (
        """
        #- lib/router.ex
        defmodule Web.Router do
          use Web, :router
          scope "/api", Web, as: :api do
            get "/", PostController, :index
            resources "/posts", PostController, only: [:show] do
              resources "/notes", NoteController, only: [:create]
            end
          end
        end
        #- lib/post_controller.ex
        defmodule Web.PostController do
          def index(conn, _), do: conn
          def show(conn, _), do: conn
        end
        """,
        "GET /api Web.PostController.index; GET /api/posts/:id Web.PostController.show; "
        "POST /api/posts/:post_id/notes -",
    ),
    "spring": (
        """
        #- Owners.java
        @RestController @RequestMapping(Paths.API + "/owners")
        class Owners {
            @GetMapping({"/{id}", "/by-id/{id}"}) Owner one(@PathVariable int id) {}
            @RequestMapping(value = "/find", method = RequestMethod.POST) void find() {}
            @DeleteMapping(produces = "text/plain") void clear() {}
        }
        #- Paths.java
        class Paths { static final String API = "/api"; }
        #- Client.java
        @FeignClient("pets") interface Client { @GetMapping("/pets") void all(); }
        """,
        "GET /api/owners/{id} Owners.one; GET /api/owners/by-id/{id} Owners.one; "
        "POST /api/owners/find Owners.find; DELETE /api/owners Owners.clear",
    ),
    "spring in kotlin": (
        """
        #- Hens.kt
        @RestController
        @RequestMapping(value = ["/hens", "/chickens"], produces = ["a(b"])
        class Hens(private val coop: Coop) {
            @GetMapping("/{id}")
            fun one(@PathVariable id: Long): String = ""
        }
        """,
        "GET /hens/{id} Hens.one; GET /chickens/{id} Hens.one",
    ),
    "rails": (
        """
        #- config/routes.rb
        Rails.application.routes.draw do
          root "pages#home"
          get "about" => "pages#about", as: :about
          match "pages/contact", via: [:get, :post]
          namespace :admin do
            resources :stories, only: %i[show] do
              post :publish, on: :member
              collection { get :drafts }
              resources :comments, only: [:index]
            end
          end
          scope "/v1", module: "admin" do
            resource :story, except: [:new, :create, :edit, :update, :destroy]
          end
        end
        #- app/controllers/pages_controller.rb
        class PagesController
          def home; end
          def about; end
          def contact; end
        end
        #- app/controllers/admin/stories_controller.rb
        module Admin
          class StoriesController
            def show; end
            def publish; end
          end
        end
        #- spec/routing_spec.rb
        it "routes" do
          get "/about"
          expect(get: "/").to route_to(to: "pages#home")
        end
        """,
        "GET / PagesController.home; GET /about PagesController.about; "
        "GET /pages/contact PagesController.contact; POST /pages/contact PagesController.contact; "
        "GET /admin/stories/:id Admin.StoriesController.show; "
        "POST /admin/stories/:id/publish Admin.StoriesController.publish; "
        "GET /admin/stories/drafts Admin.StoriesController; GET /admin/stories/:story_id/comments -; "
        "GET /v1/story Admin.StoriesController.show",
    ),
    "laravel": (
        r"""
        #- routes/api.php
        <?php
        use App\Http\Photos;
        Route::middleware('auth')->prefix('v1')->group(function () {
            Route::get('photos/{photo}/raw', [Photos::class, 'show'])->name('raw');
            Route::group(['prefix' => 'old'], function () {
                Route::match(['put', 'post'], '/', 'Photos@show');
            });
            Route::apiResource('albums.photos', Photos::class)->only(['show']);
        });
        Route::controller(Photos::class)->group(fn () => Route::get('/first', 'show'));
        Route::post('/upload', Photos::class);
        Route::get('/ping', function () { return Cache::get('/ping', 1); });
        #- app/Http/Photos.php
        <?php
        namespace App\Http;
        class Photos { function show() {} function __invoke() {} }
        """,
        "GET /api/v1/photos/{photo}/raw Photos.show; PUT /api/v1/old Photos.show; "
        "POST /api/v1/old Photos.show; GET /api/v1/albums/{album}/photos/{photo} Photos.show; "
        "GET /api/first Photos.show; POST /api/upload Photos.__invoke; GET /api/ping -",
    ),
    "asp.net": (
        """
        #- Base.cs
        [ApiController, Route("api/[controller]")] public abstract class Base : ControllerBase {}
        #- Controllers.cs
        public class UsersController : Base {
            [HttpGet("{id:int}", Name = "One")] public User One(int id) => null;
            [HttpPost] [Route("import")] public void Import() {}
            [HttpDelete("~/everyone")] public void Clear() {}
        }
        public class HomeController : Controller { [HttpPost] public void Save() {} }
        #- Program.cs
        var app = builder.Build();
        app.MapGroup("/todos").WithTags("a").MapTodos();
        app.MapMethods("ping", new[] { "HEAD" }, () => 1);
        #- Todos.cs
        public static class Todos {
            public static void MapTodos(this RouteGroupBuilder group) { group.MapGet("{id}", Find); }
            static Todo Find(int id) => null;
        }
        """,
        "GET /api/Users/{id:int} UsersController.One; POST /api/Users/import UsersController.Import; "
        "DELETE /everyone UsersController.Clear; POST /Home/Save HomeController.Save; HEAD /ping -; "
        "GET /todos/{id} Todos.Find",
    ),
    "no routes": (
        """
        #- client.ts
        import { router } from '@inertiajs/vue3';
        const api = axios.create();
        map.get('/x');
        cache.get('/x', fallback);
        api.post('/users', user);
        axios.get('/users', { params });
        request(app).get('/users', done);
        router.post('/users', form);
        http.get('/users', () => mocked);
        app.post('/users', { name: 'a' });
        // app.get('/old', handler)
        #- client.py
        from django.urls import reverse
        @mock.patch("/etc/hosts")
        @respx.get("/users")
        def fetch(self):
            requests.get("/users", params)
            app.get("/users")
            self.url("users/", fetch)
            admin.site.register("a", fetch)
        #- client.go
        package main
        func test() { expect.GET("/users/{id}", id); bus.Handle("created", on); http.Get("/users") }
        """,
        "",
    ),
}


def routes_of(view):
    routes = view.derived(Routes).all
    assert {each.symbol for each in routes} == {each for each in view.symbols() if each.kind == "route"}
    return "; ".join(f"{each.name} {each.handler.qualified_name if each.handler else '-'}" for each in routes)


@pytest.mark.parametrize("name", APPLICATIONS)
def test_routes_have_their_full_paths_and_handlers(name):
    fixture, expected = APPLICATIONS[name]
    assert routes_of(view_of(fixture)) == expected
    as_windows = {path: text.replace("\n", "\r\n") for path, text in split_files(fixture).items()}
    assert routes_of(view_of(as_windows)) == expected

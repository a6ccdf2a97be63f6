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
        router = APIRouter(prefix="/items", tags=["a"])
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

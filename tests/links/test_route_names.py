"""The names by which programs ask for URLs, viewsets, and routes by file."""

import pytest

from symhive.features.links.index import Routes
from symhive.features.search.filters import Filters
from symhive.features.search.listing import listed
from symhive.features.search.ranker import rank
from tests.support.views import view_of

NAMED = {
    "django": (
        """
        #- urls.py
        from django.urls import include, path
        urlpatterns = [
            path("", home, name="home"),
            path("blog/", include("blog.urls", namespace="news")),
            path("auth/", include(([path("in/", login, name="login")], "auth"))),
        ]
        #- blog/urls.py
        from django.urls import path
        app_name = "blog"
        urlpatterns = [path("<int:id>/", post, name="post"), path("feed/", feed)]
        """,
        "/blog/<int:id>/ blog:post news:post; /blog/feed/; / home; /auth/in/ auth:login",
    ),
    "flask": (
        """
        #- app.py
        shop, cart = Blueprint("shop", __name__), None
        app = Flask(__name__)
        outer = Blueprint("outer", __name__)
        inner = Blueprint("inner", __name__)
        outer.register_blueprint(inner)
        app.register_blueprint(outer)
        @inner.get("/a")
        def show(): ...
        @app.route("/b", endpoint="bee")
        def other(): ...
        app.add_url_rule("/c", "sea", other)
        app.add_url_rule("/d", view_func=Health.as_view("health"))
        app.add_url_rule("/e", view_func=views.last)
        """,
        "/a outer.inner.show; /b bee; /c sea; /d health; /e last",
    ),
    "fastapi": (
        """
        #- main.py
        app = FastAPI()
        admin = FastAPI()
        app.mount("/admin", admin, name="admin")
        @admin.get("/users", name="people")
        def users(): ...
        """,
        "/admin/users admin:people",
    ),
    "laravel": (
        """
        #- routes/web.php
        <?php
        Route::name('admin.')->prefix('admin')->group(function () {
            Route::get('/', [Home::class, 'show'])->middleware('a')->name('home');
            Route::group(['as' => 'old.'], fn () => Route::name('x')->get('x', Home::class));
            Route::resource('photos', Photos::class)->only(['edit']);
        });
        """,
        "/admin admin.home; /admin/x admin.old.x; /admin/photos/{photo}/edit admin.photos.edit",
    ),
    "rails": (
        """
        #- config/routes.rb
        Rails.application.routes.draw do
          root "pages#home"
          get "sign-in", to: "sessions#new"
          get "u/:name", to: "users#show", as: :profile
          namespace :admin do
            resources :stories, only: %i[index new edit] do
              post :publish, on: :member
              collection { get :drafts }
              resources :comments, only: [:show]
            end
          end
          resources :news, only: :index
          resource :session, only: :destroy
        end
        """,
        "/ root pages.home; /sign-in sign_in sessions.new; /u/:name profile users.show; "
        "/admin/stories admin_stories admin.stories.index; /admin/stories/new new_admin_story admin.stories.new; "
        "/admin/stories/:id/edit edit_admin_story admin.stories.edit; "
        "/admin/stories/:id/publish publish_admin_story admin.stories.publish; "
        "/admin/stories/drafts drafts_admin_stories admin.stories.drafts; "
        "/admin/stories/:story_id/comments/:id admin_story_comment admin.comments.show; "
        "/news news_index news.index; /session session sessions.destroy",
    ),
    "symfony": (
        """
        #- src/Controller/Blog.php
        <?php
        #[Route('/blog', name: 'blog_')]
        class Blog {
            #[Route('/{slug}', name: 'post', methods: ['GET'])]
            public function show() {}
        }
        """,
        "/blog/{slug} blog_post",
    ),
}


@pytest.mark.parametrize("name", NAMED)
def test_routes_have_their_names_with_their_namespaces(name):
    fixture, expected = NAMED[name]
    routes = view_of(fixture).derived(Routes)
    assert "; ".join(" ".join((each.pattern, *each.names)) for each in routes.all) == expected
    assert all(route in routes.named(each) for route in routes.all for each in route.names)


def test_a_viewset_serves_each_request_with_one_of_its_methods():
    routes = view_of("""
        #- urls.py
        from django.urls import include, path
        import views
        router = DefaultRouter()
        router.register("notes", views.Notes)
        urlpatterns = [path("api/", include(router.urls)), path("all/", views.Notes.as_view({"post": "list"}))]
        #- views.py
        class Starred:
            @action(detail=True, methods=["put"], url_path=r"star/(?P<by>\\d+)")
            def add_star(self): ...
            @add_star.mapping.delete
            def remove_star(self): ...
        class Notes(Starred, ModelViewSet):
            queryset = Note.objects.all()
            def list(self): ...
            def retrieve(self): ...
            @action(detail=False, url_name="new")
            def recent(self): ...
    """).derived(Routes)
    reached = [(each.name, *each.names, each.reached_by(each.method)[-1].name) for each in routes.all]
    assert reached == [
        ("ANY /api/notes/", "note-list", "list"),
        ("ANY /api/notes/<pk>/", "note-detail", "retrieve"),
        ("GET /api/notes/recent/", "note-new", "recent"),
        ("PUT /api/notes/<pk>/star/<by>/", "note-add-star", "add_star"),
        ("DELETE /api/notes/<pk>/star/<by>/", "note-add-star", "remove_star"),
        ("ANY /all/", "list"),
    ]
    assert [each.name for each in routes.all[-1].reached_by("GET")] == ["Notes"]


BY_FILE = {
    "next": {
        "src/app/api/users/[id]/route.ts": ("export async function GET() {}", "GET /api/users/:id GET"),
        "src/app/api/auth/[...all]/route.ts": (
            "const handler = Auth(); export { handler as POST }",
            "POST /api/auth/*all handler",
        ),
        "app/(shop)/@modal/cart/page.tsx": ("export default function Cart() {}", "GET /cart Cart"),
        "app/_parts/page.tsx": ("export default function Part() {}", ""),
        "pages/api/ping/index.js": ("export default async (req, res) => {}", "ANY /api/ping default"),
        "pages/_app.tsx": ("export default function App() {}", ""),
        "pages/index.tsx": ("export default function Home() {}", "GET / Home"),
    },
    "@sveltejs/kit": {
        "src/routes/api/[[lang]]/[id=int]/+server.ts": ("export const PUT = () => 1", "PUT /api/:lang?/:id PUT"),
        "src/routes/(app)/login/+page.server.ts": ("export const actions = {}", "POST /login actions"),
    },
    "nuxt": {
        "server/api/users/[id].delete.ts": (
            "export default defineEventHandler((event) => {})",
            "DELETE /api/users/:id default",
        ),
        "server/routes/feed.xml.ts": ("export default function feed() {}", "ANY /feed.xml feed"),
    },
    "@remix-run/react": {
        "app/routes/_shop.($lang).users_.$id.tsx": ("export function loader() {}", "GET /:lang?/users/:id loader"),
        "app/routes/map[.]xml/route.ts": ("export function loader() {}", "GET /map.xml loader"),
        "app/routes/_index.tsx": ("export default function Home() {}", "GET / Home"),
    },
}


@pytest.mark.parametrize("package", BY_FILE)
def test_the_path_of_a_file_is_its_route_where_the_application_uses_the_framework(package):
    files = {f"{folder}/{path}": text for folder in ("web", "other") for path, (text, _) in BY_FILE[package].items()}
    files |= {"web/package.json": f'{{"dependencies": {{"{package}": "1"}}}}', "other/package.json": "{}"}
    found = [f"{each.name} {each.handler.name}" for each in view_of(files).derived(Routes).all]
    assert sorted(found) == sorted(route for _, route in BY_FILE[package].values() if route)


def test_a_route_by_file_is_found_and_listed_as_a_route():
    view = view_of({"package.json": '{"dependencies": {"next": "1"}}', "app/[id]/route.ts": "export function GET() {}"})
    routes = Filters.of(view, kind="route")
    for ranking in (rank(view, "GET /42", Filters(), 5), rank(view, "GET /42", routes, 5), listed(view, routes, 5)):
        assert [(each.symbol.name, each.full_name) for each in ranking.hits] == [("GET", "GET /:id")]

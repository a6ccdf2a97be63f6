import pytest

from symhive.resolve.graph import Graph
from tests.support.body_edits import compare_after
from tests.support.markers import check_callers
from tests.support.receivers import check_receivers
from tests.support.views import content_of, view_of

MODELS = r"""
    #- app/models.php
    <?php
    namespace App;
    use Illuminate\Database\Eloquent\{Builder, Model};
    use Illuminate\Database\Eloquent\Relations\{BelongsTo, HasMany, MorphTo};
    use Illuminate\Foundation\Auth\User as Authenticatable;
    class User extends Authenticatable {
        function hit() {}
    }
    /** @property ?Post $subject */
    class Comment extends Model {
        function hit() {}
        function subject(): MorphTo { return $this->morphTo(); }
    }
    class Post extends Model {
        function hit() {}
        function author(): BelongsTo {
            log(1);
            return $this->belongsTo(User::class)->withTrashed();
        }
        function comments() { return $this->hasMany(Comment::class); }
        function getLastCommentAttribute() { return $this->comments()->latest()->first(); }
        function scopeLive(Builder $query): void {
            $query->first()->hit();  // => Post
        }
    }
    class Plain { function hit() {} }
"""
FACADES = r"""
    #- app/facades.php
    <?php
    use Illuminate\Support\Facades\Facade;
    class Billing { function hit() {} }
    class Mailer { function hit() {} }
    class Bill extends Facade {
        protected static function getFacadeAccessor(): string { return Billing::class; }
    }
    class Mail extends Facade {
        protected static function getFacadeAccessor() { return 'mail'; }
    }
    /** @see Mailer */
    class Post extends Facade {
        protected static function getFacadeAccessor() { return 'unbound'; }
    }
    #- app/provider.php
    <?php
    class Provider extends \Illuminate\Support\ServiceProvider {
        function register(): void { $this->app->singleton('mail', fn ($app) => new Mailer($app)); }
    }
    #- app/use.php
    <?php
    Bill::hit();  // => Billing
    Mail::hit();  // => Mailer
    Post::hit();  // => Mailer?
"""
USES = r"""
    #- app/use.php
    <?php
    namespace App;
    function run(Post $post, Comment $comment) {
        Post::findOrFail(1)->hit();  // => Post
        Post::live()->whereTitle('a')->live()->first()->hit();  // => Post
        Post::query()->get()->sortByDesc('a')->first()->hit();  // => Post
        Post::where('a', 1)->get()->hit();  // =>
        Post::count()->hit();  // =>
        Plain::find(1)->hit();  // =>
        $post->fresh()->author->hit();  // => User
        $post->comments()->create([])->hit();  // => Comment
        $post->last_comment->hit();  // => Comment
        $comment->subject->hit();  // => Post
        foreach ($post->comments as $each) {
            $each->hit();  // => Comment
        }
        Post::whereHas('comments', fn ($rows) => $rows->first()->hit());  // => Comment
        Post::factory()->create()->hit();  // => Post
        Post::factory(2)->create()->hit();  // =>
        Post::factory()->count(2)->create()[0]->hit();  // => Post
        auth()->user()->hit();  // => User?
    }
"""


def test_eloquent_queries_relations_and_factories_give_their_model():
    check_receivers(MODELS + USES)


def test_another_frameworks_model_is_not_eloquents():
    check_receivers(r"""
        #- Post.php
        <?php
        use CodeIgniter\Model;
        class Post extends Model { function hit() {} }
        (new Post())->find(1)->hit();  // =>
    """)


def test_a_facade_passes_calls_on_to_its_service():
    check_receivers(FACADES)


def test_a_scope_is_called_without_its_prefix():
    check_callers(r"""
        #- app/Post.php
        <?php
        class Post extends \Illuminate\Database\Eloquent\Model {
            function scopeLive($query) { return $query; }
            //       ^ target
        }
        class Tag extends \Illuminate\Database\Eloquent\Model {
            function scopeLive($query) { return $query; }
            function posts() { return $this->hasMany(Post::class); }
        }
        Post::live();
        //    ^ caller high
        Tag::live();
        Tag::first()->posts()->live();
        //                     ^ caller high
    """)


def test_an_accessor_is_used_by_the_name_of_its_attribute():
    view = view_of(r"""
        #- app/User.php
        <?php
        class User extends \Illuminate\Database\Eloquent\Model {
            function getFullNameAttribute() {}
            protected function shortName(): Attribute {}
        }
        echo User::first()->full_name;
        echo User::first()->short_name;
    """)
    for name, line in (("getFullNameAttribute", 6), ("shortName", 7)):
        uses = view.derived(Graph).references_to(view.named(name)[0])
        assert [(each.line, each.confidence) for each in uses if each.usage == "use"] == [(line, "high")]


@pytest.mark.parametrize(
    ("program", "path", "old", "new", "is_kept"),
    [
        (MODELS + USES, "app/models.php", "belongsTo(User", "belongsTo(Comment", False),
        (MODELS + USES, "app/models.php", "log(1)", "log(2)", True),
        (FACADES, "app/facades.php", "return Billing", "return Mailer", False),
        (FACADES, "app/provider.php", "new Mailer", "new Billing", False),
    ],
    ids=["relation", "beside it", "facade", "provider"],
)
def test_an_edit_inside_a_function_that_laravel_reads_is_followed(program, path, old, new, is_kept):
    view = view_of(program)
    edited = content_of(path, view.files[path].content.source.decode().replace(old, new))
    outcome = compare_after(view, path, edited, lambda each: list(each.symbols()))
    assert outcome.differences == []
    assert outcome.is_kept or not is_kept

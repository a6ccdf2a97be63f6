import pytest

from symhive.resolve.graph import Graph
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of


def test_outline():
    file = check_outline(
        "Post.php",
        r"""
        <?php
        namespace App\Models;
        define('VERSION', 1);
        interface Shown { function show(); }
        enum State: int { case Open = 1; }
        /** A post. */
        #[Entity]
        final class Post implements Shown
        {
            const MOST = 9;
            private static ?int $count = 0, $spare;
            public function __construct(private readonly Clock $clock) { $this->made = 1; $local = 2; }
        }
        function helper() {}
        """,
        r"""
        App\Models#module 2
        VERSION#constant 3
        Shown#interface 4
        Shown.show#method 4
        State#enum 5
        State.Open#constant 5
        Post#class 8
        Post.MOST#constant 10
        Post.count#field 11
        Post.spare#field 11
        Post.__construct#method 12
        Post.clock#field 12
        Post.made#field 12
        helper#function 14
        """,
    )
    [post] = file.named("Post")
    assert (post.signature, post.doc) == ("final class Post implements Shown", "A post.")


def test_receivers():
    check_callers(r"""
        #- Models.php
        <?php
        namespace App\Models;
        class Model {
            protected static Model $last;
            public function save(): static { return $this; }
        //                  ^ target
            public static function make(): static { return new static(); }
            function again() { self::$last->save(); }
        //                                  ^ caller
        }
        class Post extends Model { function publish() { parent::save(); } }
        //                                                      ^ caller
        class Draft { function save() {} }

        #- Desk.php
        <?php
        namespace App\Http;
        use App\Models\{Post, Draft as Sketch};
        use App\Models;
        class Desk {
            /** @var array<string, Post> */
            private array $all;
            private $given;
            function __construct(private Post $post, private Sketch $draft, Post $given) {
                $this->given = $given;
            }
            /** @return Post[] */
            function recent(): array {}
            /** @param Post|null $old */
            function run($old, $thing, \PDO $pdo, Models\Post ...$rest) {
                $this->post->save()->save();
        //                   ^ caller
        //                           ^ caller
                $this->draft->save();
                $this->given?->save();
        //                     ^ caller
                $this->all['a']->save();
        //                       ^ caller
                foreach ($this->recent() as $key => $each) { $each->save(); }
        //                                                          ^ caller
                $old->save();
        //            ^ caller
                $rest[0]->save();
        //                ^ caller
                $pdo->save();
                Post::make()->save();
        //                    ^ caller
                (new \App\Models\Post)->save();
        //                              ^ caller
                if ($thing instanceof Post) { $thing->save(); }
        //                                            ^ caller
                if (!$thing instanceof Post) { return; }
                $thing->save();
        //              ^ caller
                $made = new Post();
                $later = function () use ($made) { $made->save(); };
        //                                                ^ caller
                array_map(fn (Sketch $made) => $made->save(), []);
                /** @var Post $found */
                $found = $pdo->fetch();
                $found->save();
        //              ^ caller
                app(Post::class)->save();
        //                        ^ caller
                echo "save() {$made->save()}";
        //                           ^ caller
            }
        }

        #- index.php
        <p>save()</p><?php
        $post = new App\Models\Post();
        $post->save();
        //     ^ caller
    """)


def test_a_trait_comes_before_the_parent():
    check_callers("""
        #- a.php
        <?php
        trait Stamps { function touch() {} }
        //                      ^ target
        class Base { function touch() {} }
        class Post extends Base {
            use Stamps;
            function run() {
                $this->touch();
        //             ^ caller
                static::touch();
        //              ^ caller
                parent::touch();
                usort($all, [$this, 'touch']);
        //                           ^ caller
                touch('file');
            }
        }
    """)


def test_functions_by_namespace():
    check_callers(r"""
        #- lib.php
        <?php
        namespace Text;
        function slug($words) {}
        //       ^ target
        function title() { slug('a'); }
        //                 ^ caller
        #- global.php
        <?php
        function slug($words) {}
        #- a.php
        <?php
        namespace App;
        use function Text\slug as tidy;
        echo tidy('a');
        //   ^ caller
        \Text\slug('a');
        //    ^ caller
        slug('a');
    """)


def test_constructors():
    check_callers(r"""
        #- a.php
        <?php
        namespace App;
        class Exception extends \Exception {
            function __construct() { parent::__construct(); }
        //           ^ target
            static function make() { return new self(); }
        //                                      ^ caller
        }
        class Missing extends Exception {}
        class Gone extends Exception { function __construct() { parent::__construct(); } }
        //                                                              ^ caller
        throw new Missing;
        //        ^ caller
        new Gone();
        new \Exception();
    """)


def test_imports_lead_to_files():
    view = view_of({
        "a/index.php": r"<?php require_once __DIR__ . '/../lib.php'; use App\Post; use Legacy; use Psr\Log;",
        "lib.php": "<?php class Legacy {}",
        "src/Post.php": "<?php namespace App; class Post {}",
    })  # fmt: skip
    found = [each.paths for each in view.derived(Graph).imports_of(view.files["a/index.php"])]
    assert found == [("lib.php",), ("src/Post.php",), ("lib.php",), ()]


def test_everyday_idioms():
    check_callers(r"""
        #- a.php
        <?php
        namespace App {
        interface Mailer { function send(); }
        //                          ^ target
        interface Registry {
            /** @return list<Mailer> */
            function all(): array;
        }
        class Local implements Registry { function all(): array { return load(); } }
        enum Kind { case Plain; function mailer(): Mailer {} }
        abstract class Job {
            const KIND = Kind::Plain;
            protected ?Mailer $mailer = null;
            static function instance(): self {}
        }
        class Notify extends Job {
            function run(Local $local, Mailer|null $maybe, Kind $kind) {
                $this->mailer->send();
        //                     ^ caller
                ($maybe ?? $this->mailer)->send();
        //                                 ^ caller
                Kind::Plain->mailer()->send();
        //                             ^ caller
                self::instance()->mailer->send();
        //                                ^ caller
                $local->all()[0]->send();
        //                        ^ caller
                array_map(fn ($each) => $each->send(), $local->all());
        //                                     ^ caller
                $later = $maybe->send(...);
        //                       ^ caller
                $copy = clone $maybe;
                $copy->send();
        //             ^ caller
                $this->mailer
                    // Twice.
                    ->send();
        //            ^ caller
                try {} catch (\Exception $maybe) { $maybe->send(); }
                return new class($maybe) {
                    function __construct(private \Swift $mailer) {}
                    function run() { $this->mailer->send(); }
                };
            }
        }
        }
    """)


def test_a_function_does_not_see_the_variables_of_its_file():
    check_callers("""
        #- a.php
        <?php
        class Db { function query() {} }
        //                  ^ target
        $db = new Db();
        function shared() { global $db; $db->query(); }
        //                                   ^ caller
        function own(PDO $db) { $db->query(); }
    """)


@pytest.mark.parametrize(
    ("code", "is_caller"),
    [
        ("assert($n instanceof Link); $n->url();", True),
        ("$this->assertInstanceOf(Link::class, $n); $n->url();", True),
        ("if ($ok && $n instanceof Link && $more) { $n->url(); }", True),
        ("if (! $n instanceof Link || $n->url()) { return; }", True),
        ("if (! ($n instanceof Link) || $done) { return; } $n->url();", True),
        ("if (! $n instanceof Link) { log(); } else { $n->url(); }", True),
        ("return $n instanceof Link ? $n->url() : null;", True),
        ("while ($n instanceof Link) { $n->url(); }", True),
        ("if ($n instanceof Link || $ok) { $n->url(); }", False),
        ("if (! $n instanceof Link && $done) { return; } $n->url();", False),
        ("if (! $n instanceof Link) { if ($done) { return; } log(); } $n->url();", False),
    ],
)
def test_instanceof_holds_where_the_test_must_have_passed(code, is_caller):
    check_callers(f"""
        #- a.php
        <?php
        class Image {{ function url() {{}} }}
        class Link {{ function url() {{}} }}
        //                    ^ target
        function render($n) {{ {code} }}
        {"// ^ caller" if is_caller else ""}
    """)


def test_a_docblock_narrows_a_declared_class():
    check_callers("""
        #- a.php
        <?php
        class Node {}
        class Image extends Node { function url() {} }
        class Link extends Node { function url() {} }
        //                                 ^ target
        /** @param Link $node */
        function render(Node $node) { $node->url(); }
        //                                   ^ caller
    """)


def test_a_test_for_a_base_keeps_the_known_class():
    check_callers("""
        #- a.php
        <?php
        interface Node {}
        class Link implements Node { function url() {} }
        //                                    ^ target
        function render(Link $link) { assert($link instanceof Node); $link->url(); }
        //                                                                  ^ caller
    """)

"""Requests and handlers that stand one step away from where they are usually written."""

from tests.support.http_links import check_links


def test_a_trait_may_declare_the_test_clients_method_that_it_wraps():
    check_links("""
        #- routes/web.php
        <?php
        class Songs { function index() {} }
        Route::get('songs', [Songs::class, 'index']);
        #- tests/SongTest.php
        <?php
        trait Requests {
            abstract public function json($method, $uri);
            function getAs($url) { return $this->json('get', $url); }
        }
        class SongTest extends TestCase {
            use Requests;
            function test() {
                $this->getAs('/songs');  // --> index
            }
        }
    """)


def test_a_route_by_file_leads_to_the_function_that_its_export_wraps():
    check_links("""
        #- package.json
        {"dependencies": {"next": "15"}}
        #- pages/api/cart.ts
        const traced = (inner) => inner;
        const handler = async (request, response) => {};
        export default traced(handler);
        #- lib/cart.ts
        fetch("/api/cart");  // --> handler
    """)

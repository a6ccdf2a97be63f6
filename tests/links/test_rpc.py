import pytest

from symhive.features.links.exchange import Exchange
from tests.support.messages import check_links
from tests.support.views import content_of, view_of

PROTO = """
        #- shop.proto
        package shop;
        service Cart { rpc AddItem(Item) returns (Item); }
        service Wishes { rpc AddItem(Item) returns (Item); }
"""
SERVERS = {
    "s.py": "class Impl(shop_pb2_grpc.CartServicer):\n    def AddItem(self, request, context): ...",
    "s.go": "package s\ntype Impl struct{ pb.UnimplementedCartServer }\nfunc (s *Impl) AddItem() {}",
    "old.go": "package s\ntype I struct{}\nfunc (s *I) AddItem() {}\nfunc f() { pb.RegisterCartServer(s, &I{}) }",
    "S.java": "class Impl extends CartGrpc.CartImplBase { public void addItem(Item item) {} }",
    "S.kt": "class Impl : CartGrpcKt.CartCoroutineImplBase() {\n  override suspend fun addItem(item: Item) = item\n}",
    "S.cs": "class Impl : Cart.CartBase { public override Task AddItem(Item item) => null; }",
    "s.rb": "class Impl < Shop::Cart::Service\n  def add_item(item, call); end\nend",
    "s.cpp": "class Impl final : public shop::Cart::Service { Status AddItem(Context* c) override { return OK; } };",
    "s.rs": "struct Impl;\nimpl Cart for Impl { async fn add_item(&self) {} }",
    "s.php": "<?php\nclass Impl implements CartInterface { function AddItem($context) {} }",
    "s.dart": "class Impl extends CartServiceBase { Future<Item> addItem(call, item) async => item; }",
    "s.swift": "final class Impl: Shop_CartAsyncProvider { func addItem(request: Item) {} }",
    "s.scala": "class Impl extends CartGrpc.Cart { def addItem(item: Item) = item }",
    "s.ex": "defmodule I do\n use GRPC.Server, service: Shop.Cart.Service\n def add_item(i, s), do: i\nend",
    "s.js": "function add(call) {}\nserver.addService(proto.Cart.service, { addItem: add });",
    "s.ts": "class Impl { @GrpcMethod('Cart', 'AddItem') add(item) {} }",
}
CLIENTS = {
    "c.py": "class A:\n    def __init__(self): self.s = pb2_grpc.CartStub(c)\n    def f(self): self.s.AddItem(1)",
    "c.go": "package c\ntype A struct{ s pb.CartClient }\nfunc (a *A) f() { r := a.s.AddItem(c); r.AddItem() }",
    "C.java": "class A { CartGrpc.CartBlockingStub s; void f() { s.withDeadlineAfter(1).addItem(i); } }",
    "C.kt": "val s = CartGrpcKt.CartCoroutineStub(channel)\nsuspend fun f() = s.addItem(item)",
    "C.cs": "class A(Cart.CartClient s) { Task F() => s.AddItemAsync(item); }",
    "c.rb": "s = Shop::Cart::Stub.new('host')\ns.add_item(item)",
    "c.cpp": "void f() { auto s = Cart::NewStub(channel); s->AddItem(&context); }",
    "c.rs": "async fn f() { let mut s = CartClient::connect(url).await?; s.add_item(item).await?; }",
    "c.php": "<?php\n$s = new Shop\\CartClient('host');\n$s->AddItem($item);",
    "c.dart": "void f() { final s = CartClient(channel); s.addItem(item); }",
    "c.swift": "func f() { let s = Shop_CartAsyncClient(channel: c); s.addItem(item) }",
    "c.scala": "object A { val s = CartGrpc.blockingStub(channel)\n def f() = s.addItem(item) }",
    "c.ex": "defmodule A do\n  def f(c), do: Shop.Cart.Stub.add_item(c, item)\nend",
    "c.js": "const s = new proto.Cart('host', credentials);\ns.addItem(item, done);",
    "c.ts": "function make() { return createClient(Cart, transport); }\nmake().addItem(item);",
}


@pytest.fixture(scope="module")
def polyglot():
    schema = "service Cart { rpc AddItem(Item) returns (Item); }\nservice Wishes { rpc AddItem(Item) returns (Item); }"
    sources = {f"{path.replace('.', '_')}/{path}": text + "\n" for path, text in (SERVERS | CLIENTS).items()}
    return view_of({"shop.proto": schema, **sources})


def test_a_proto_method_has_its_handlers_and_calls_in_every_language(polyglot):
    cart, wishes = polyglot.files["shop.proto"].named("AddItem")
    links = polyglot.derived(Exchange).into(cart)
    found = sorted((each.usage, each.file.path.split("/")[1], each.confidence) for each in links)
    expected = [("call", path, "high") for path in CLIENTS] + [("inherit", path, "high") for path in SERVERS]
    assert found == sorted(expected)
    assert polyglot.derived(Exchange).into(wishes) == []


def test_each_of_several_servers_may_get_the_calls(polyglot):
    exchange = polyglot.derived(Exchange)
    handlers = {each.symbol for each in exchange.all_ends() if each.side == "handles"}
    assert len(handlers) == len(SERVERS)
    for handler in handlers:
        assert [each.confidence for each in exchange.into(handler)] == ["medium"] * len(CLIENTS), handler.id


def test_only_a_stub_makes_a_call_remote():
    check_links(
        PROTO
        + """
        #- server.py
        class Carts(pb2_grpc.CartServicer):
            def AddItem(self, request, context): ...
        #- tests/test_client.py
        class Fake(pb2_grpc.CartServicer):
            def AddItem(self, request, context): ...
        #- client.py
        class CartClient:
            def AddItem(self, stub):
                pb2_grpc.CartStub(channel).AddItem(1)  # =>> Carts.AddItem
                stub.AddItem(1)  # =>> Carts.AddItem?
        CartClient().AddItem(1)
        basket.AddItem(1)
        pb2_grpc.WishesStub(channel).AddItem(1)
    """
    )


def test_imports_choose_between_versions_of_a_service():
    check_links("""
        #- v1/cart.proto
        package shop.v1;
        service Cart { rpc Add(Item) returns (Item); }
        #- v2/cart.proto
        package shop.v2;
        service Cart { rpc Add(Item) returns (Item); }
        #- old.py
        from shop.v1 import cart_pb2_grpc
        class Old(cart_pb2_grpc.CartServicer):
            def Add(self, request, context): ...
        #- new.py
        from shop.v2 import cart_pb2_grpc
        class New(cart_pb2_grpc.CartServicer):
            def Add(self, request, context): ...
        #- client.py
        from shop.v2 import cart_pb2_grpc
        cart_pb2_grpc.CartStub(channel).Add(1)  # =>> New.Add
    """)


def test_a_client_in_another_repository_needs_no_schema():
    server = view_of({"s.py": "import grpc\n" + SERVERS["s.py"]})
    client = view_of({"c.go": CLIENTS["c.go"]})
    [end] = server.derived(Exchange).handled_by(server.named("AddItem")[0])
    [meeting] = client.derived(Exchange).senders_to(end)
    assert (meeting.sender.label, meeting.sender.line, meeting.confidence) == ("Cart/AddItem", 3, "high")


def test_a_base_that_only_looks_generated_makes_no_service():
    view = view_of({"a.py": "import grpc\nclass Web(HttpServer, ModelBase):\n    def start(self): ...\n"})
    assert view.derived(Exchange).all_ends() == []


GRAPHQL = """
        #- schema.graphql
        type Query { "Finds one" user(\"""A (long
        text\""" id: ID = "}"): User, team: Team }
        type User { fullName: String }
        type Team { fullName: String }
        type Mutation { rename(to: String): User }
        #- web/page.ts
        const query = { user: 1 }, error = 'No such query { user }';
        const PAGE = gql`
          query Page($id: ID!) {
            me: user(id: $id) { # =>> USER
              ${PARTS}
              fullName # =>> NAME
            }
            team { fullName }
          }`;
        #- web/more.graphql
        mutation { rename(to: "user") { ...Names } } # =>> RENAME
        fragment Names on User { fullName } # =>> NAME
"""
RESOLVERS = {
    "resolvers.ts": (
        "findUser resolvers.fullName resolvers.rename",
        """function findUser() {}
        const resolvers = { Query: { user: findUser }, User: { fullName: () => 1 },
          Mutation: { async rename() {} } };""",
    ),
    "nest.ts": (
        "R.find R.fullName R.rename",
        """import { Query } from "@nestjs/graphql";
        @Resolver(() => User)
        class R { @Query(() => User, { name: "user" }) find() {}
          @ResolveField() fullName() {}
          @Mutation(() => User) rename() {} }""",
    ),
    "R.java": (
        "R.user R.fullName R.change",
        """class R { @QueryMapping User user() {} @SchemaMapping String fullName(User user) {}
          @MutationMapping("rename") User change() {} }""",
    ),
    "r.go": (
        "queryResolver.User userResolver.FullName mutationResolver.Rename",
        """package r
        func (r *queryResolver) User() {}
        func (r *userResolver) FullName() {}
        func (r *mutationResolver) Rename() {}""",
    ),
    "r.py": (
        "Query.resolve_user UserType.resolve_full_name Rename.mutate",
        """import graphene
        class Query(graphene.ObjectType):
            def resolve_user(root, info): ...
        class UserType(graphene.ObjectType):
            def resolve_full_name(root, info): ...
        class Rename(graphene.Mutation):
            def mutate(root, info): ...
        class Mutation(graphene.ObjectType):
            rename = Rename.Field()""",
    ),
    "r.rb": (
        "QueryType.user UserType.full_name Rename.resolve",
        """class QueryType < BaseObject
          field :user, UserType
          def user; end
        end
        class UserType < BaseObject
          field :full_name, String
          def full_name; end
        end
        class Rename < BaseMutation
          def resolve; end
        end
        class MutationType < BaseObject
          field :rename, mutation: Rename
        end""",
    ),
}


@pytest.mark.parametrize("path", RESOLVERS)
def test_graphql_operations_reach_the_resolvers_of_their_fields(path):
    names, source = RESOLVERS[path]
    fixture = GRAPHQL
    for mark, name in zip(("USER", "NAME", "RENAME"), names.split(), strict=True):
        fixture = fixture.replace(f"=>> {mark}", f"=>> {name}")
    view = check_links(f"{fixture}        #- {path}\n        {source}\n")
    links = view.derived(Exchange).into(view.files["schema.graphql"].named("user")[0])
    assert sorted((each.usage, each.file.path) for each in links) == [("call", "web/page.ts"), ("inherit", path)]


def test_an_operation_id_joins_a_generated_client_to_the_server():
    check_links("""
        #- openapi.yaml
        openapi: 3.0.0
        paths:
          /pets:
            get:
              operationId: listPets
            post:
              operationId: api.pets.add_pet
        #- Pets.java
        class Pets implements PetsApi { public List<Pet> listPets() {} }
        class Store { public List<Pet> listPets() {} }
        #- api/pets.py
        def add_pet(body): ...
        @app.delete("/pets", operation_id="dropPets")
        def drop(): ...
        #- client.ts
        import { PetsApi } from "pets-client";
        const pets = new PetsApi();
        pets.listPets(); // =>> Pets.listPets
        pets.addPet({}); // =>> add_pet
        pets.dropPets(); // =>> drop
        shelter.listPets();
    """)


def test_the_tools_show_a_schemas_method_with_its_calls_and_handlers(service, tmp_path):
    files = {
        "shop.proto": "service Cart { rpc AddItem(Item) returns (Item); }\n",
        "s.py": SERVERS["s.py"],
        "c.go": CLIENTS["c.go"],
    }
    for path, text in files.items():
        (tmp_path / path).write_text(text)
    project = service.index(tmp_path)
    assert project.text("find_references", symbol_id="shop.proto::Cart.AddItem").splitlines()[:3] == [
        "2 references (calls unless marked)",
        "c.go: A.f 3 via rpc",
        "s.py: Impl.AddItem 2 implementation via rpc",
    ]
    found = project.call("find_references", symbol_id="shop.proto::Cart.AddItem", kind="implementation")
    assert [each["path"] for each in found["references"]] == ["s.py"]
    assert "shop.proto" not in [each["path"] for each in found["leftovers"].get("lines", [])]
    callers = project.call("get_callers", symbol_id="s.py::Impl.AddItem")["callers"]
    assert [(each["path"], each["via"], each["confidence"]) for each in callers] == [("c.go", "rpc", "high")]


@pytest.mark.parametrize(
    ("path", "schema", "server", "client"),
    [
        ("a.proto", "service Cart { rpc AddItem(A) returns (A); }", "s.rs", CLIENTS["c.js"]),
        ("a.yaml", "openapi: 3\nget:\n  operationId: addItem\n", "S.java", "new CartApi().addItem();"),
    ],
)
def test_links_come_and_go_with_their_schema(path, schema, server, client):
    sources = {"s.rs": SERVERS["s.rs"], "S.java": "class Impl implements CartApi { void addItem() {} }"}
    view, counts = view_of({server: sources[server], "c.js": client}), []
    for content in (None, content_of(path, schema), None):
        view = view.overlaid({path: content} if content or counts else {})
        counts.append(len(view.derived(Exchange).into(view.files[server].symbols()[-1])))
    assert counts == [0, 1, 0]

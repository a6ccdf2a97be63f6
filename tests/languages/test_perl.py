from symhive.resolve.graph import Graph
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of


def test_outline():
    file = check_outline(
        "Cart.pm",
        """
        package Shop::Cart;
        use constant LIMIT => 3;
        use constant { LOW => 1, HIGH => 2 };
        our $VERSION = 1;
        has [qw(owner items)];

        # Makes one.
        sub new { my $class = shift; my $self = {}; bless $self, $class }
        sub round($n) { $n }

        =pod

        sub in_pod { 1 }

        =cut

        package Shop::Line {
            sub price { shift->{price} }
        }
        """,
        """
        Shop::Cart#module 1
        Shop::Cart.LIMIT#constant 2
        Shop::Cart.LOW#constant 3
        Shop::Cart.HIGH#constant 3
        Shop::Cart.$VERSION#constant 4
        Shop::Cart.owner#method 5
        Shop::Cart.items#method 5
        Shop::Cart.new#method 8
        Shop::Cart.round#function 9
        Shop::Line#module 17
        Shop::Line.price#method 18
        """,
    )
    assert (file.named("new")[0].doc, file.named("round")[0].signature) == ("Makes one.", "sub round($n)")


def test_methods_are_inherited_in_every_spelling_and_functions_never():
    check_callers("""
        #- Base.pm
        package App::Base;
        sub new { bless {}, shift }
        sub save { my $self = shift; 1 }
        #   ^ target
        #- Heirs.pm
        package A;
        use parent -norequire, 'App::Base';
        sub save { my $self = shift; $self->SUPER::save(@_) }
        #                                          ^ caller
        package B;
        use base qw(Exporter App::Base);
        sub run { shift->save }
        #                ^ caller
        sub other { save() }
        package C;
        our @ISA = ('App::Base');
        package D;
        use Moo;
        extends 'App::Base';
        #- main.pl
        my $c = C->new(a => 1);
        $c->save;
        #   ^ caller
        D->new->save();
        #       ^ caller
        A->new->save;
        my $dbh = Some::Library->new;
        $dbh->save;
    """)


def test_functions_are_imported_by_name_or_by_default():
    check_callers("""
        #- lib/My/Util.pm
        package My::Util;
        our @EXPORT = qw(trim);
        sub trim { 1 }
        #   ^ target
        sub twice { &trim(1) }
        #            ^ caller
        #- a.pl
        use My::Util qw(twice trim);
        trim "a";
        # ^ caller
        #- b.pl
        use My::Util;
        my $code = \\&trim;
        #            ^ caller
        #- c.pl
        use Text::Trim qw(trim);
        trim("a");
        My::Util::trim("a");
        #         ^ caller
        print "trim(1)", $h{trim};
    """)


def test_a_method_is_not_imported_by_using_its_class():
    check_callers("""
        #- Result.pm
        package Result;
        sub ok { my $self = shift; 1 }
        #   ^ target
        #- result.t
        use Test::More;
        use Result;
        ok(Result->new->ok);
        #               ^ caller
    """)


def test_scripts_share_subs_only_through_require():
    check_callers("""
        #- common.pl
        sub usage { 1 }
        #   ^ target
        #- a.pl
        require "./common.pl";
        usage();
        # ^ caller
        #- b.pl
        usage();
    """)


def test_attributes_and_hash_keys_hold_objects():
    check_callers("""
        #- Agent.pm
        package Agent;
        sub get { my $self = shift }
        #   ^ target
        #- Client.pm
        package Client;
        has typed => (is => 'ro', isa => 'Agent');
        has lazy => sub { Agent->new };
        sub run {
            my ($self, $other) = @_;
            $self->{agent} = Agent->new;
            $self->{agent}->get;
        #                   ^ caller
            $self->typed->get;
        #                 ^ caller
            $self->lazy()->get;
        #                  ^ caller
            $other->get;
        }
    """)


def test_imports_lead_to_the_files_of_packages():
    view = view_of({
        "lib/A/B.pm": "package A::B;\n", "lib/C.pm": "package C;\n",
        "run.pl": "use strict;\nuse A::B;\nuse parent 'C';\nuse JSON;\n",
    })  # fmt: skip
    found = view.derived(Graph).imports_of(view.files["run.pl"])
    assert [each.paths for each in found] == [("lib/A/B.pm",), ("lib/C.pm",), ()]


def test_references_to_a_package_are_its_whole_name():
    view = view_of({"B.pm": "package A::B;\n", "run.pl": "use A::B;\nA::B->new;\nA::B::C->new;\n"})
    found = view.derived(Graph).references_to(view.named("A::B")[0])
    assert [each.usage for each in found if each.targets][:3] == ["definition", "import", "use"]


def test_an_optional_export_needs_its_name_or_a_tag():
    check_callers("""
        #- Util.pm
        package Util;
        our @EXPORT_OK = qw(trim);
        our %EXPORT_TAGS = (all => \\@EXPORT_OK);
        sub trim { 1 }
        #   ^ target
        #- a.pl
        use Util ':all';
        trim("a");
        # ^ caller
        #- b.pl
        use Util;
        trim("a");
    """)


def test_a_latin_1_byte_changes_nothing():
    view = view_of({"A.pm": b"package A;\nsub greet { my $self = shift; 'caf\xe9' }\n"})
    assert [each.id for each in view.symbols()] == ["A.pm::A#module", "A.pm::A.greet#method"]


def test_a_package_in_a_block_ends_with_it():
    check_callers("""
        #- a.pl
        package Outer;
        sub greet { 1 }
        #   ^ target
        { package Inner; sub greet { 2 } sub run { greet() } }
        sub run { greet() }
        #         ^ caller
        package main;
        my $made = new Outer(1);
        $made->greet;
        #      ^ caller
    """)


def test_new_calls_a_package_that_leaves_its_constructor_to_a_library():
    check_callers("""
        #- Error.pm
        package Shop::Error;
        #       ^ target
        use Moo;
        #- run.pl
        Shop::Error->new(status => 404);
        # ^ caller
        Shop::Error::Fatal->new;
        Other::Error->new;
        Shop::Error->meta;
    """)


def test_a_package_variable_or_a_computed_class_may_hold_anything():
    check_callers("""
        #- Request.pm
        package Request;
        sub query_parameters { my $self = shift; }
        #   ^ target
        #- run.pl
        $App::Route::CURRENT->query_parameters;
        # ^ caller medium
        my $kind = "App::$name";
        $kind->new->query_parameters;
        # ^ caller medium
    """)


def test_a_class_may_be_held_by_name_and_is_not_hidden_by_a_word_given_to_use():
    check_callers("""
        #- Plan.pm
        package App::Plan;
        sub load { my $class = shift; }
        #   ^ target
        #- plan.t
        use Locale::TextDomain qw(App-Shop);
        App::Plan->load;
        #          ^ caller
        my $CLASS = 'App::Plan';
        $CLASS->new->load;
        #            ^ caller
    """)


def test_a_receiver_may_be_named_after_the_last_part_of_a_package():
    check_callers("""
        #- Request.pm
        package Web::Request;
        sub cookies { my $self = shift; }
        #   ^ target
        package Web::Response;
        sub cookies { my $self = shift; }
        #- run.pl
        sub show { my ($request) = @_; $request->cookies }
        #                                        ^ caller medium
    """)


def test_a_longer_package_in_lower_case_is_no_reference_to_its_start():
    view = view_of({"B.pm": "package A::B;\n", "run.pl": "A::B::c->new;\nA::B::c::run();\nA::B::run();\n"})
    assert [each.line for each in view.derived(Graph).references_to(view.named("A::B")[0])] == [1, 3]

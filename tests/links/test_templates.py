"""A template's uses of code are links, whichever end they are asked from."""

import pytest

from symhive.features.links.boundaries import Links
from symhive.features.links.templates.rendering import Renderings
from tests.support.views import content_of, split_files, view_of

# Each application, and all its links in reading order. `?` marks a guess.
APPLICATIONS = {
    "django": (
        """
        #- shop/models.py
        class Line:
            def total(self) -> int: ...
            def gift_note(self): ...
        class Order:
            def lines(self) -> list[Line]: ...
            @property
            def total(self) -> int: ...
            def count(self): ...
        #- shop/views.py
        from shop.models import Line, Order
        def show(request, order: Order, rows: dict):
            context = {"bought": order}
            context["rows"] = rows
            return render(request, "shop/order.html", context)
        class Lines(ListView):
            model = Line
            template_name = "shop/lines.html"
        #- shop/templatetags/money.py
        register = template.Library()
        @register.filter(name="euros")
        def as_euros(value): ...
        @register.simple_tag
        def basket(): ...
        def euros(): ...
        #- shop/templates/shop/order.html
        {% load money %}{# {{ bought.total }} #} bought.total
        {% for each in bought.lines|slice:":3" %}{% include "shop/line.html" with item=each %}{% endfor %}
        {{ each.total }} {{ bought.total|euros }} {% basket %} {{ rows.gift_note }} {{ "bought.total" }}
        #- shop/templates/shop/line.html
        {% with item=item %}{{ item.total }}{% endwith %}{% include "shop/line.html" %}
        #- shop/templates/shop/lines.html
        {{ object_list.0.total }}
        #- shop/templates/unrendered.html
        {{ thing.gift_note }} {{ thing.total }} {{ thing.count }} {{ order.total }}
        """,
        "Line.total Line.total Order.lines Order.total as_euros basket Line.gift_note? Order.total?",
    ),
    "jinja": (
        """
        #- app.py
        class User:
            def avatar(self, size) -> "Image": ...
        class Image:
            url = ""
        @app.template_filter("ago")
        def since(time): ...
        def price(): ...
        app.jinja_env.globals["cost"] = price
        def profile():
            return render_template("user.html", who=User())
        #- templates/user.html
        {% set picture = who.avatar(32) %}{{ picture["url"] | ago }} {{ cost() }}
        {% macro card(who) %}{{ who.url }}{% endmacro %}
        """,
        "User.avatar Image.url since price",
    ),
    "twig": (
        """
        #- src/Blog.php
        <?php
        class Post { function getTitle(): string {} }
        class Page { function getTitle(): string {} }
        class Blog { function show(Post $one) { return $this->render('blog/show.html.twig', ['entry' => $one]); } }
        class Filters {
            function getFilters() { return [new TwigFilter('md', [$this, 'markdown'])]; }
            function markdown() {}
        }
        #- templates/blog/show.html.twig
        {{ entry.title|md }}{% include 'blog/_part.html.twig' with {it: entry} %}
        #- templates/blog/_part.html.twig
        {{ it.title }}
        """,
        "Post.getTitle Post.getTitle Filters.markdown",
    ),
    "erb": (
        """
        #- app/models/story.rb
        class Story
          def self.top; [Story.new]; end
          def hidden?; end
          def title; end
        end
        class Page
          def title; end
        end
        #- app/helpers/time_helper.rb
        module TimeHelper
          def ago(time); end
        end
        #- app/controllers/stories_controller.rb
        class StoriesController
          helper_method :viewer
          def show; @one = Story.new; end
          def viewer; end
          def secret; end
        end
        #- app/views/stories/show.html.erb
        <%# @one.title %><% if @one.hidden? && viewer %><%= link_to "#{@one.title}", secret, title: :ago %><% end %>
        <% Story.top.each do |entry| %><%= render "row", item: entry %><% end %><%= entry.title %>
        #- app/views/stories/_row.html.erb
        <%= ago item.title %>
        """,
        "TimeHelper.ago Story.title Story.hidden? StoriesController.viewer Story.title Story Story.top",
    ),
    "blade": (
        """
        #- app/Models.php
        <?php
        class Post { function getFullTitleAttribute() {} /** @return Tag[] */ function tags(): array {} }
        class Tag { function label() {} }
        class Box { function label() {} }
        function money($cents) {}
        class Posts { function show(Post $entry) { return view('posts.show', compact('entry')); } }
        #- app/View/Components/Forms/TextInput.php
        <?php
        class TextInput {}
        #- resources/views/posts/show.blade.php
        {{-- {{ money(1) }} --}} <x-forms.text-input :value="$entry->full_title" /> {!! money(2) !!}
        @foreach ($entry->tags() as $key => $one) @include('posts.tag', ['it' => $one]) @endforeach
        #- resources/views/posts/tag.blade.php
        {{ $it->label() }}
        """,
        "TextInput Post.getFullTitleAttribute money Post.tags Tag.label",
    ),
    "razor": (
        """
        #- Shop.cs
        class Line { public int Total { get; } }
        class Cart { public List<Line> Lines { get; } public int Total() => 1; public string Name { get; } }
        class Rates { public int Tax() => 1; }
        #- Views/Cart/Show.cshtml
        @model Cart
        @inject Rates Fees
        @* @Model.Total() *@ <a href="mailto:a@Model.Name">@Model.Total()</a> <input asp-for="Name">
        @foreach (var each in Model.Lines) { <p>@(each.Total + Fees.Tax())</p> <partial name="_Row" model="each" /> }
        @Html.EditorFor(m => m.Name)
        #- Views/Shared/_Row.cshtml
        @Model.Total
        #- Web/Counter.razor
        <button @onclick="Add">+</button>
        #- Web/Counter.razor.cs
        partial class Counter { void Add() {} }
        """,
        "Cart.Total Cart.Name Cart.Lines Line.Total Rates.Tax Cart.Name Line.Total Counter.Add",
    ),
    "go": (
        """
        #- main.go
        package main
        type Item struct{ Price int }
        func (Item) Label() string { return "" }
        type Cart struct{ Items []Item }
        func (Cart) Label() string { return "" }
        func renderMoney(cents int) string { return "" }
        var funcs = template.FuncMap{"money": renderMoney}
        func show(w Writer, cart Cart) { pages.ExecuteTemplate(w, "cart", cart) }
        func home(w Writer, one Item) { pages.ExecuteTemplate(w, "home.html", map[string]any{"best": one}) }
        #- templates/cart.html
        {{ define "cart" }}{{ range .Items }}{{ money .Price }} {{ $.Label }}{{ template "row" . }}{{ end }}
        {{ .Label }}{{ end }}
        #- templates/home.html
        {{ with $.best }}{{ .Label }}{{ end }}
        #- templates/row.html
        {{ define "row" }}{{ .Label }}{{ end }}
        """,
        "Cart.Items renderMoney Item.Price Cart.Label Cart.Label Item.Label Item.Label",
    ),
    "angular": (
        """
        #- src/list.component.ts
        export class Row { save() {} }
        @Component({ selector: 'app-list', templateUrl: './list.component.html' })
        export class List { rows: Row[] = []; save() {} get row(): Row {} }
        @Pipe({ name: 'short' })
        export class Short { transform() {} }
        #- src/list.component.html
        <b *ngFor="let row of rows" (click)="row.save()" title="save">{{ 'a' | short }}</b>
        @for (each of rows; track each) { <i [x]="each.save()"></i> } <a (click)="save(); row.save()"></a>
        <td *matCellDef="let element">{{ element.rows }}</td>
        #- src/page.component.ts
        @Component({ template: `<app-list (done)="save()" />` })
        export class Page { save() { return '{{ save() }}' } }
        """,
        "List.rows Row.save Short.transform List.rows Row.save List.save List.row Row.save List Page.save",
    ),
    "astro and mdx": (
        """
        #- site/dates.ts
        export function niceDate() {}
        export function unused() {}
        #- site/Chart.tsx
        export default function Plot() {}
        #- site/index.astro
        ---
        import { niceDate as nice } from "./dates";
        import Graph from "./Chart";
        const today = nice(); // nice()
        ---
        <p>nice() {nice()} {unused()}</p><Graph />
        #- site/post.mdx
        import * as dates from "./dates"
        import Chart from "./Chart"

        <Chart at={dates.niceDate()} /> and `<Chart />`
        ```jsx
        <Chart />
        ```
        """,
        "niceDate niceDate Plot Plot niceDate",
    ),
    "thymeleaf": (
        """
        #- src/Shop.java
        import java.util.List;
        class Pet { String getName() {} boolean isNew() {} }
        class Owner { String getName() {} List<Pet> getPets() {} Pet find(int id) {} }
        class Owners {
            static final String FORM = "owners/form";
            @ModelAttribute("pick") Pet favourite() {}
            String edit(Owner owner) { return FORM; }
        }
        #- templates/owners/form.html
        <form th:object="${owner}"><input th:field="*{name}">
          <ul><li th:each="one, state : *{pets}">x</li><li th:each="one : ${owner.pets}">[[${one.name}]]</ul>
          <b th:if="${pick['new']}" th:text="${#strings.trim(owner.find(1)?.name)} + ${one.name}"></b>
        </form>
        """,
        "Owner.getName Owner.getPets Owner.getPets Pet.getName Pet.isNew Owner.find Pet.getName",
    ),
}


def described(links):
    return " ".join(f"{each.targets[0].qualified_name}{'?' * (each.confidence != 'high')}" for each in links)


def links_of(view):
    links = view.derived(Links)
    return [each for path in sorted(view.files) for each in links.out_of(view.files[path]) if each.via == "template"]


@pytest.mark.parametrize("name", APPLICATIONS)
def test_templates_link_to_what_they_use(name):
    fixture, expected = APPLICATIONS[name]
    assert described(links_of(view_of(fixture))) == expected

    # Asked from the other end, and saved with other line ends and a stray Latin-1 byte.
    files = {path: text.replace("\n", "\r\n").encode() for path, text in split_files(fixture).items()}
    view = view_of({path: b"\xe9\n" * path.endswith("html") + text for path, text in files.items()})
    into = {each for symbol in view.symbols() for each in view.derived(Links).into(symbol) if each.via == "template"}
    assert described(sorted(into, key=lambda each: (each.file.path, each.start))) == expected
    assert all(each.file.content.source.startswith(each.name.encode(), each.start) for each in into)


def test_a_variable_is_told_by_its_tag_or_by_the_one_class_of_its_name_that_has_the_member():
    view = view_of("""
        #- models.py
        class Post:
            def kind_of(self): ...
        class Note(Post):
            def kind_of(self): ...
        class Job:
            def kind_of(self): ...
        @register.simple_tag
        def newest() -> Job: ...
        #- views.py
        class Note: ...
        #- templates/page.html
        {{ note.kind_of }} {{ related_post.kind_of }} {{ draft.kind_of }} {% newest as post %}{{ post.kind_of }}
    """)
    assert described(links_of(view)) == "Note.kind_of? Post.kind_of? newest Job.kind_of"


def test_a_template_is_rendered_by_the_views_of_those_that_include_it():
    view = view_of(
        split_files(APPLICATIONS["django"][0])
        | {"mail.py": 'def send(kind): render(f"mail/{kind}.txt")', "templates/mail/welcome.txt": "Hello"}
    )

    def renderers(path):
        return [each.symbol.name for each in view.derived(Renderings).of(view.files[path])]

    assert renderers("shop/templates/shop/line.html") == ["show"]
    assert renderers("shop/templates/shop/lines.html") == ["Lines"]
    assert renderers("templates/mail/welcome.txt") == ["send"]
    assert renderers("shop/templates/unrendered.html") == renderers("mail.py") == []


def test_links_follow_a_save_of_the_view_and_the_first_template():
    files = split_files(APPLICATIONS["django"][0])
    view = view_of({path: text for path, text in files.items() if path.endswith(".py")})

    def totals():
        return [len(view.derived(Links).into(each)) for each in view.named("total")]

    assert totals() == [0, 0]
    page = "shop/templates/shop/order.html"
    view = view.overlaid({page: content_of(page, "{{ bought.total }}")}, 2)
    assert totals() == [0, 1]
    saved = files["shop/views.py"].replace('"bought": order', '"bought": Line()')
    view = view.overlaid({"shop/views.py": content_of("shop/views.py", saved)}, 3)
    assert totals() == [1, 0]

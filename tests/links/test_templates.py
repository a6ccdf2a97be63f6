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

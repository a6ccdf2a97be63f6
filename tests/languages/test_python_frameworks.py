import pytest

from tests.support.body_edits import compare_after
from tests.support.receivers import check_receivers
from tests.support.views import content_of, view_of

DJANGO = """
    #- requirements.txt
    django
    #- blog/__init__.py
    #- blog/models.py
    from django.conf import settings
    from django.db import models
    class PostQuerySet(models.QuerySet):
        def live(self):
            self.first().hit()  # => Post
            return self.filter(live=True)
    class TagManager(models.Manager):
        def popular(self) -> models.QuerySet:
            return self.get_queryset().order_by("uses")
        def named(self, name):
            return self.model(name=name)
    class Tag(models.Model):
        objects = TagManager()
        def hit(self): ...
    class Post(models.Model):
        objects = PostQuerySet.as_manager()
        drafts = models.Manager()
        tags = models.ManyToManyField(Tag, related_name="posts")
        parent = models.ForeignKey("self", null=True, related_name="replies")
        def hit(self): ...
    class Article(Post): ...
    class Comment(models.Model):
        post = models.ForeignKey(to="blog.Post")
        def hit(self): ...
    class Profile(models.Model):
        user = models.OneToOneField(settings.AUTH_USER_MODEL)
        def hit(self): ...
    class Plain:
        def hit(self): ...
"""


def test_django_managers_give_rows_of_their_model():
    check_receivers(f"""{DJANGO}
    #- blog/views.py
    from django.shortcuts import get_list_or_404, get_object_or_404
    from blog.models import Comment, Plain, Post, Tag
    async def run(names):
        Comment.objects.get(pk=1).hit()  # => Comment
        Comment.objects.filter(a=1).exclude(b=2)[:5][0].hit()  # => Comment
        (await Comment.objects.aget(pk=1)).hit()  # => Comment
        made, _ = Comment.objects.get_or_create(pk=1)
        made.hit()  # => Comment
        get_object_or_404(Tag, pk=1).hit()  # => Tag
        get_object_or_404(Tag.objects.popular(), pk=1).hit()  # => Tag
        get_list_or_404(Tag)[0].hit()  # => Tag
        Post.objects.filter(a=1).live().last().hit()  # => Post
        Post.drafts.create().hit()  # => Post
        Tag.objects.named("a").hit()  # => Tag
        Comment.objects.values("a").first().hit()  # =>
        Plain.objects.get().hit()  # =>
        rows = Comment.objects.all()
        for name in names:
            rows = rows.filter(name=name)
        rows.update(seen=True)
        for row in rows:
            row.hit()  # => Comment
    """)


def test_django_relations_lead_both_ways():
    check_receivers(f"""{DJANGO}
    #- blog/views.py
    from django.contrib.auth.models import User
    from blog.models import Article, Comment, Post, Tag
    def run(post: Post, article: Article, comment: Comment, tag: Tag, anything):
        comment.post.parent.hit()  # => Post
        post.tags.popular()[0].hit()  # => Tag
        tag.posts.live().first().hit()  # => Post
        post.replies.get().hit()  # => Post
        article.comment_set.first().hit()  # => Comment
        tag.comment_set.first().hit()  # =>
        anything.comment_set.first().hit()  # => Comment?
        User.objects.get().profile.hit()  # => Profile
    """)


def test_django_views_and_factories_know_their_model_and_the_user():
    check_receivers(f"""{DJANGO}
    #- settings.py
    AUTH_USER_MODEL = "people.Member"
    #- people/models.py
    from django.contrib.auth.models import AbstractUser
    class Member(AbstractUser):
        def hit(self): ...
    #- blog/views.py
    import factory
    from django.contrib.auth import get_user_model
    from django.forms import ModelForm
    from django.http import HttpRequest
    from django.views.generic import DetailView
    from blog.models import Post, Profile, Tag
    class Shown(DetailView):
        queryset = Post.objects.live()
        def get(self, request: HttpRequest):
            self.get_object().hit()  # => Post
            super().get_queryset().first().hit()  # => Post
            request.user.hit()  # => Member?
            get_user_model().objects.get().profile.hit()  # => Profile
            Profile().user.hit()  # => Member
    class Form(ModelForm):
        class Meta:
            model = Tag
        def clean(self):
            self.instance.hit()  # => Tag
    class TagFactory(factory.django.DjangoModelFactory):
        class Meta:
            model = Tag
    class TagTest(TestCase):
        @classmethod
        def setUpTestData(cls):
            cls.tag = Tag.objects.create()
        def test_hit(self):
            self.tag.hit()  # => Tag
    TagFactory().hit()  # => Tag
    TagFactory.create_batch(2)[0].hit()  # => Tag
    """)


def test_sqlalchemy_queries_and_relationships():
    check_receivers("""
    #- requirements.txt
    sqlalchemy
    #- models.py
    from sqlalchemy import Column, ForeignKey, select
    from sqlalchemy.orm import Mapped, declarative_base, relationship
    Base = declarative_base()
    class User(Base):
        __tablename__ = "app_users"
        posts = relationship("Post", backref="writer")
        pinned: Mapped[list["Post"]] = relationship()
        def hit(self): ...
    class Post(Base):
        user_id = Column(ForeignKey("app_users.id"))
        user = relationship(User)
        def hit(self): ...
    class Plain:
        def hit(self): ...
    async def run(session):
        session.query(User).filter_by(a=1).one().hit()  # => User
        session.get(Post, 1).user.hit()  # => User
        User.query.get(1).posts[0].writer.hit()  # => User
        User.query.all()[0].pinned[0].hit()  # => Post
        statement = select(Post).where(Post.user_id == 1)
        (await session.execute(statement)).scalars().first().hit()  # => Post
        session.execute(statement).scalar_one().hit()  # => Post
        session.execute(statement).first().hit()  # =>
        session.scalar(statement).hit()  # => Post
        session.exec(statement).all()[0].hit()  # => Post
        session.query(User, Post).first().hit()  # =>
        session.query(Plain).first().hit()  # =>
    """)


def test_containers_give_what_they_are_asked_for():
    check_receivers("""
    #- app.py
    from fastapi import Depends
    from injector import Injector
    class Mailer:
        def hit(self): ...
    class Other:
        def hit(self): ...
    def open_mailer():
        yield Mailer()
    def run(injector: Injector, unknown, mailer=Depends(open_mailer)):
        mailer.hit()  # => Mailer
        injector.get(Mailer).hit()  # => Mailer
        unknown.resolve(Mailer).hit()  # => Mailer?
        {Mailer: 1}.get(Mailer).hit()  # =>
    """)


@pytest.mark.parametrize(
    ("old", "new", "is_kept"), [("Tag.objects", "Comment.objects", False), ("log(1)", "log(2)", True)]
)
def test_what_a_bare_queryset_holds_is_part_of_the_interface(old, new, is_kept):
    finder = "from blog.models import *\ndef find() -> QuerySet:\n    log(1)\n    return Tag.objects.all()\n"
    view = view_of(f"{DJANGO}\n    #- use.py\n    from find import find\n    find().first().hit()\n")
    view = view_of({path: file.content.source for path, file in view.files.items()} | {"find.py": finder})
    edited = content_of("find.py", finder.replace(old, new))
    outcome = compare_after(view, "find.py", edited, lambda each: list(each.symbols()))
    assert (outcome.is_kept, outcome.differences) == (is_kept, [])

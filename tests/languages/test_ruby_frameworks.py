from tests.support.receivers import check_receivers

MODELS = """
    #- app/models.rb
    class User < ApplicationRecord
      has_many :posts
      has_many :feedback, through: :posts, source: :comments
      def hit; end
    end
    class Post < ApplicationRecord
      belongs_to :author, class_name: "User"
      has_many :comments
      scope :live, -> { where(live: true) }
      def hit; end
    end
    class Article < Post
      def hit; end
    end
    class Comment < ApplicationRecord
      def hit; end
    end
"""


def test_queries_scopes_and_associations_give_their_model():
    check_receivers(f"""{MODELS}
    #- app/use.rb
    Post.find_by_slug("a").author.hit  # => User
    Post.none.or(other).merge(other).live.first!.hit  # => Post
    Article.live.first.hit  # => Article
    Post.first(2).hit  # =>
    Post.last(2).each {{ |post| post.hit }}  # => Post
    Post.find_each {{ |post| post.hit }}  # => Post
    Post.new.build_author.hit  # => User
    User.first.feedback.first.hit  # => Comment
    User.first.posts.new.hit  # => Post
    def notify(post)
      post.author.hit  # => User?
    end
    """)


def test_a_factory_makes_its_class():
    check_receivers(f"""{MODELS}
    #- spec/factories.rb
    FactoryBot.define do
      factory :user do
        factory :admin do
        end
      end
      factory :draft, class: "Post"
      factory :old_draft, parent: :draft
    end
    #- spec/post_spec.rb
    describe Post do
      let(:admin) {{ create(:admin, name: "a") }}
      it "is made" do
        admin.hit  # => User
        FactoryBot.build(:old_draft).hit  # => Post
        create_list(:draft, 2).first.hit  # => Post
        create(:comment).hit  # =>
        other.create(:user).hit  # =>
      end
    end
    """)

"""How code that uses a database is written, library by library. It is data, and no other file names these."""

import re
from typing import NamedTuple

from symhive.model.language import words


class ModelMark(NamedTuple):
    """Text that marks a stored type. The group `name` names it; without one, it is the type around the mark."""

    endings: str  # of the files in which it counts
    hint: str  # what a file must hold for the pattern to be tried
    pattern: bytes


MODEL_MARKS = (
    ModelMark(".py", "models.Model", rb"models\.Model\b[^\n]*:\s*$"),  # Django
    ModelMark(".py", "= models.", rb"= models\.(?:\w+Field|ForeignKey)\("),
    ModelMark(".py", "db.Model", rb"db\.Model\b[^\n]*:\s*$"),  # SQLAlchemy and SQLModel
    ModelMark(".py", "__tablename__", rb"__tablename__\s*="),
    ModelMark(".py", "table=True", rb", table=True\):"),
    ModelMark(".rb", "< ApplicationRecord", rb"< ApplicationRecord\b"),  # Active Record
    ModelMark(".rb", "< ActiveRecord::Base", rb"< ActiveRecord::Base\b"),
    ModelMark(".java .kt .ts", "@Entity", rb"@Entity\b"),  # JPA and TypeORM
    ModelMark(".php", "ORM\\Entity", rb"#\[ORM\\Entity\b"),  # Doctrine
    ModelMark(".php", "Eloquent", rb"extends (?:Model|Authenticatable)\b"),
    ModelMark(".go", "gorm", rb"""gorm\.Model\b|\bgorm:\""""),
    ModelMark(".ex", "Ecto.Schema", rb"use Ecto\.Schema\b"),
    ModelMark(".cs", "DbSet<", rb"DbSet<(?P<name>\w+)>\s+\w+\s*[{=]"),  # Entity Framework
    ModelMark(".prisma", "@id", rb"^model (?P<name>\w+) \{"),  # Prisma
    ModelMark(".js .ts", "mongoose", rb"""\bmodel(?:<[^>\n]+>)?\(\s*["'](?P<name>\w+)["']\s*,"""),
    ModelMark(".js .ts", "drizzle-orm", rb"\b(?P<name>\w+) = (?:pg|mysql|sqlite)Table\("),
)

# A word in a receiver that shows it to be a database, a connection or a table.
RECEIVERS = words("""
    db database session conn connection cursor tx txn transaction objects queryset qs repo repository dao prisma knex
    collection redis cache store em manager jdbc sql sqlx clickhouse supabase dbcontext
""")
# Receivers that hold such a word, and are something else.
OTHER_RECEIVERS = re.compile(r"(?i)\b(?:request|req|https?)\W+session|\bsession_?storage")

# The beginnings of methods' names, in lower case and without underscores. The first two need no telling receiver.
SURE_WRITES = re.compile(
    r"a?save(?:all|andflush|changes(?:async)?)?$|persist$|upsert|bulk(?:create|update)|(?:getor|updateor)create$"
    r"|(?:insert|update|delete|create)(?:one|many)$|execute(?:many|update|raw)|execcontext$"
)
SURE_READS = re.compile(
    r"find(?:by|one|many|unique|orfail)|query(?:row|raw|context|forobject|forlist)|executequery$|getobjector404$"
)
WRITES = re.compile(r"a?(?:add|create|insert|update|delete|destroy|remove|merge|put|h?set|commit|transaction)")
READS = re.compile(r"a?(?:h?get|find|filter|exclude|where|select|query|exec|fetch|first|all$|count|aggregate|scalar)")

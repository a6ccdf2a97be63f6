import pytest

from tests.support.markers import check_outline

SCHEMA = """
    datasource db {
      provider = "postgresql"
    }
    /* model Old {
    } */
    /// Who signs in }
    model User {
      id    Int    @id // the key }
      extra Json   @default("{}")
      type  Role
      @@index([type])
    }
    model Unclosed {
      name String
    enum Role {
      ADMIN @map("admin")
    }
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_prisma_schema_lists_its_models_and_their_fields(newline):
    file = check_outline(
        "schema.prisma",
        SCHEMA.lstrip("\n").replace("\n", newline),
        """
        db#key 1
        User#class 7
        User.id#field 8
        User.extra#field 9
        User.type#field 10
        Unclosed#class 13
        Unclosed.name#field 14
        Role#enum 15
        Role.ADMIN#constant 16
        """,
    )
    assert [each.signature for each in file.named("id")] == ["id Int @id"]

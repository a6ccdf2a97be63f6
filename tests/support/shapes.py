"""Generated files of any size, in the shapes that make a careless tool quadratic.

Each defines a class `Base` and a function or method `target`, which the repeated parts use.
"""

PYTHON = "class Base:\n    def target(self, value):\n        print(value)\n        return value\n\n"
JAVA = "class Base {\n  int target(int value) {\n    print(value);\n    return value;\n  }\n}\n"
TYPESCRIPT = "export class Base {\n  target(value: number) {\n    print(value);\n    return value;\n  }\n}\n"
GO = "package big\n\ntype Base struct{}\n\nfunc (b *Base) target(value int) int {\n\tprint(value)\n\treturn value\n}\n"
CPP = "class Base {\n public:\n  int target(int value) {\n    print(value);\n    return value;\n  }\n};\n"
RUST = "struct Base;\nimpl Base {\n  fn target(&self, value: i32) -> i32 {\n    print(value);\n    value\n  }\n}\n"
RUBY = "class Base\n  def target(value)\n    print(value)\n    value\n  end\nend\n"
LEVELS_PER_PART = 0.1  # nobody writes a hierarchy as deep as a file is long


def shape(path, head, part, tail="", share=1):
    """In `part`, `@` stands for its number and `^` for the number of the one before."""

    def files(count):
        numbers = range(1, int(count * share) + 1)
        return {path: head + "".join(part.replace("@", str(n)).replace("^", str(n - 1)) for n in numbers) + tail}

    return files


SHAPES = {
    "python-methods": shape(
        "big.py", f"{PYTHON}class Big(Base):\n", "    def step_@(self, x):\n        return self.target(x)\n\n"
    ),
    "python-classes": shape(
        "big.py", PYTHON, "class Heir@(Base):\n    def run(self):\n        return self.target(@)\n\n"
    ),
    "python-overrides": shape(
        "big.py", PYTHON, "class Heir@(Base):\n    def target(self, x):\n        return super().target(x)\n\n"
    ),
    "python-function": shape(
        "big.py", f"{PYTHON}def long(x):\n", "    if x > @:\n        base = Base()\n        x = base.target(x)\n"
    ),
    "python-hierarchy": shape(
        "big.py",
        f"{PYTHON}class Level0(Base):\n    pass\n\n",
        "class Level@(Level^):\n    def step_@(self):\n        return self.target(@)\n\n",
        share=LEVELS_PER_PART,
    ),
    "java-methods": shape(
        "Big.java", f"{JAVA}class Big extends Base {{\n", "  private int step@(int x) { return target(x); }\n", "}\n"
    ),
    "java-overloads": shape(
        "Big.java",
        f"{JAVA}class Big extends Base {{\n",
        "  static class Kind@ {}\n  int visit(Kind@ kind) { return target(@) + visit(new Kind^()); }\n",
        "}\n",
    ),
    "typescript-functions": shape(
        "big.ts", TYPESCRIPT, "export const step@ = (base: Base) => {\n  return base.target(@);\n};\n"
    ),
    "go-methods": shape("big.go", GO, "func (b *Base) step@() int {\n\treturn b.target(@)\n}\n"),
    "go-types": shape(
        "big.go",
        f"{GO}type Runner interface {{\n\tRun() int\n}}\n",
        "type Kind@ struct{ base *Base }\n\nfunc (k *Kind@) Run() int {\n\treturn k.base.target(@)\n}\n",
    ),
    "cpp-functions": shape("big.cc", CPP, "static int step@(Base* base) {\n  return base->target(@);\n}\n"),
    "rust-impls": shape(
        "big.rs", RUST, "struct Kind@;\nimpl Kind@ {\n  fn run(&self, base: &Base) -> i32 { base.target(@) }\n}\n"
    ),
    "ruby-methods": shape("big.rb", f"{RUBY}class Big < Base\n", "  def step_@\n    target(@)\n  end\n", "end\n"),
}

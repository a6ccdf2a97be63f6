"""What Spring's containers and repositories give. Guice, CDI and JPA are asked in the same way."""

from symhive.languages.declarations import called_name, library_bases
from symhive.model.facts import Fact
from symhive.model.language import giving, words
from symhive.resolve.language import Framework
from symhive.resolve.questions import Questions
from symhive.resolve.values import Foreign, Instance, Value
from symhive.snapshot.symbol import File

_TAKE_CLASS = words("getBean getInstance find getReference readValue convertValue fromJson getForObject")
# Templates in which `E` is the entity.
_OF_REPOSITORY = giving({
    "Optional<E>": "findById findOne",
    "List<E>": "findAll findAllById saveAll",
    "E": "save saveAndFlush getById getReferenceById getOne",
})  # fmt: skip


def result(ask: Questions, file: File, call: Fact, callee: Value) -> Value | None:
    if not isinstance(callee, Foreign):
        return None
    name = called_name(file, call)
    if name in _TAKE_CLASS:  # JPA's `find` takes the class first; others take it last, and give a list
        given = (ask.held(file, each) for each in ask.arguments(file, call)[: 1 if name == "find" else None])
        classes = [
            each.arguments[0] for each in given if isinstance(each, Foreign) and each.name == "Class" and each.arguments
        ]
        return classes[0] if len(classes) == 1 and isinstance(classes[0], Instance) else None
    bases = library_bases(ask, ask.receiver(file, call)) if name in _OF_REPOSITORY else []
    repository = next((each for each in bases if each.name.endswith("Repository") and each.arguments), None)
    return repository and ask.fill(_OF_REPOSITORY[name], repository, file)


SPRING = Framework(result=result)

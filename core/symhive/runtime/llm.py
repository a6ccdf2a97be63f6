"""How tools reach the configured model: from the cache, or else through a job."""

from collections.abc import Sequence
from typing import NamedTuple

from symhive.base.errors import InvalidError
from symhive.base.text import decode
from symhive.runtime.call import Call
from symhive.snapshot.symbol import Symbol
from symhive.store import completions
from symhive.store.completions import ModelSettings

MAX_CODE_BYTES = 12_000


class Written(NamedTuple):
    texts: list[str | None]  # `None` while the job is still to write it
    notes: list[str]


def quoted(symbol: Symbol) -> str:
    """Its code, for a prompt. The path is left out, so that a moved file or another branch hits the same cache."""
    cut = "\n(the rest is left out)" * (len(symbol.source) > MAX_CODE_BYTES)
    code = decode(symbol.source[:MAX_CODE_BYTES]).replace("\r\n", "\n")
    return f"```{symbol.file.content.language}\n{code}{cut}\n```"


async def written(call: Call, prompts: Sequence[str], wait: bool = True) -> Written:
    model = ModelSettings.load()
    if not (model.model_url and model.model_name):
        raise InvalidError(
            "No model is configured, so no code leaves this machine. "
            "Set SYMHIVE_MODEL_URL and SYMHIVE_MODEL_NAME where symhive runs."
        )
    digests = [model.digest(each) for each in prompts]
    texts = await call.store.call(completions.texts, digests)
    missing = {digest: prompt for digest, prompt, text in zip(digests, prompts, texts, strict=True) if not text}
    notes = [f"Written by the model {model.model_name}; check it against the code."]
    if not missing:
        return Written(texts, notes)
    call.caller.key.require("write")
    call.caller.require_recording()
    jobs, failures = await call.store.call(completions.order, missing, call.store.host, call.repo)
    if jobs and not wait:
        notes += [f"The last try failed. {each}" for each in failures]
        return Written(texts, [*notes, f"Job {jobs[-1].job_id} is writing {len(missing)} more. Ask again later."])
    for job in jobs:
        await call.follow(job)
    return Written(await call.store.call(completions.texts, digests), notes)

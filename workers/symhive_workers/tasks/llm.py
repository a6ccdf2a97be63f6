"""Has the configured model answer the prompts that wait in the store."""

from concurrent.futures import ThreadPoolExecutor

from symhive.base.errors import ConflictError
from symhive.store import completions, jobs
from symhive.store.contents import chunks
from symhive_workers.registry import Context, task

AT_ONCE = 4


@task()
def ask_model(context: Context, digests: list[str]) -> dict[str, int]:
    from symhive_workers.llm import CutOffError, Model  # httpx is slow to load

    cut_off: list[CutOffError] = []

    def require_wanted() -> None:
        if jobs.get(context.redis, context.job_id).state in jobs.ENDED:
            raise ConflictError("The job was cancelled.")

    def answer(digest: str) -> None:
        if prompt := completions.waiting_prompt(context.redis, digest):
            try:
                completions.save_text(context.redis, digest, model.complete(prompt, require_wanted))
            except CutOffError as error:
                cut_off.append(error)

    done = 0
    with Model(completions.ModelSettings.load()) as model, ThreadPoolExecutor(AT_ONCE) as pool:
        for chunk in chunks(digests, AT_ONCE):
            done += len(list(pool.map(answer, chunk)))
            if not jobs.report(context.redis, context.job_id, "progress", done=done, total=len(digests)):
                break  # it was cancelled
    if cut_off:
        raise cut_off[0]
    return {"written": done}

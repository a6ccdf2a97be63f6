"""Has the configured model answer the prompts that wait in the store."""

from concurrent.futures import ThreadPoolExecutor

from symhive.store import completions, jobs
from symhive.store.contents import chunks
from symhive_workers.registry import Context, task

AT_ONCE = 4


@task()
def ask_model(context: Context, digests: list[str]) -> dict[str, int]:
    from symhive_workers.model import Model  # httpx is slow to load

    def answer(digest: str) -> None:
        if prompt := completions.waiting_prompt(context.redis, digest):
            completions.save_text(context.redis, digest, model.complete(prompt))

    done = 0
    with Model(completions.ModelSettings.load()) as model, ThreadPoolExecutor(AT_ONCE) as pool:
        for chunk in chunks(digests, AT_ONCE):
            done += len(list(pool.map(answer, chunk)))
            if not jobs.report(context.redis, context.job_id, "progress", done=done, total=len(digests)):
                break  # it was cancelled
    return {"written": done}

"""Gets a result for every file by the cheapest means: the cache, the prefilter, the workers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from fitlint.project.cache import Cache
from fitlint.project.files import absolute
from fitlint.project.prefilter import reaching_ml_code
from fitlint.project.results import Context, FileResult, Import, Job
from fitlint.project.workers import Workers


class Execution(NamedTuple):
    """How the work is done. None of it changes a finding."""

    jobs: int = 1
    cache_folder: str | None = None
    skip_irrelevant: bool = True
    progress: Callable[[int, int], None] | None = None
    """Is told how many files are done, and of how many."""


def run_jobs(jobs: Sequence[Job], execution: Execution) -> dict[str, FileResult]:
    """The result for each job's path."""
    cache = None if execution.cache_folder is None else Cache(execution.cache_folder)
    results: dict[str, FileResult] = {}

    def run_round(asked: Sequence[Job]) -> None:
        missed = []
        for job in asked:
            if cache and job.content is None and (result := cache.get(job)):
                results[job.path] = result
            else:
                missed.append(job)
        for done, (job, (result, dependencies)) in enumerate(workers.check(missed), 1):
            results[job.path] = result
            if cache and dependencies and job.content is None:
                cache.put(job, result, dependencies)
            if execution.progress:
                execution.progress(done, len(missed))

    with closing(Workers(execution.jobs)) as workers:
        if execution.skip_irrelevant:
            run_round(jobs)
            jobs = _skipped_but_relevant(jobs, results)
        run_round([job._replace(always_parse=True) for job in jobs])
    if cache:
        cache.save()
    return results


def _skipped_but_relevant(jobs: Sequence[Job], results: dict[str, FileResult]) -> list[Job]:
    traceless: defaultdict[Context, dict[str, tuple[Import, ...]]] = defaultdict(dict)
    traced: defaultdict[Context, set[str]] = defaultdict(set)
    by_path = {absolute(job.path): job for job in jobs}
    for path, job in by_path.items():
        result = results[job.path]
        if result.status == "skipped":
            traceless[job.context][path] = result.imports
        elif result.status == "checked":
            traced[job.context].add(path)
    return [
        by_path[path]
        for context, imports in traceless.items()
        for path in sorted(reaching_ml_code(imports, traced[context], context))
    ]

"""Grade many submissions at once, one worker a core."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from workbook.course.assignment import Assignment
from workbook.course.course import Course
from workbook.course.settings import Settings
from workbook.grading.grader import Graded, Grader, grader_failure

_grader: Grader  # a forked worker inherits it, warm; a spawned one makes its own


def grade_all(
    grader: Grader, students: Sequence[str], jobs: int
) -> Generator[tuple[str, Graded], None, None]:
    """Yield each student's result as it is ready. Only a few are ever held in memory."""
    global _grader
    _grader = grader
    waiting = iter(students)
    while lost := (yield from _until_a_worker_is_lost(grader, waiting, min(jobs, len(students)))):
        for student in lost:  # alone, so that whoever caused the loss takes nobody along
            if (yield from _until_a_worker_is_lost(grader, iter([student]), 1)):
                yield student, grader_failure(BrokenProcessPool("its worker was killed"))


def _until_a_worker_is_lost(
    grader: Grader, waiting: Iterator[str], jobs: int
) -> Generator[tuple[str, Graded], None, list[str]]:
    forks, assignment = grader.start().forks, grader.assignment
    gc.freeze()  # or each worker's collections would copy the pages that it inherits
    pool = ProcessPoolExecutor(
        jobs,
        multiprocessing.get_context("fork" if forks else "spawn"),
        initializer=_start_worker,
        initargs=(None if forks else (assignment.root, assignment.name, assignment.settings),),
    )
    running: dict[Future[Graded], str] = {}
    unfinished: list[str] = []
    try:
        while True:
            for student in islice(waiting, 2 * jobs - len(running)):
                unfinished.append(student)
                running[pool.submit(_grade, student)] = student
            if not running:
                return []
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                graded, student = future.result(), running.pop(future)
                unfinished.remove(student)
                yield student, graded
    except BrokenProcessPool:
        return unfinished
    finally:
        for worker in multiprocessing.active_children() if unfinished else ():
            _end_with_children(worker.pid)
        pool.shutdown(cancel_futures=True)


def _start_worker(own_assignment: tuple[Path, str, Settings] | None) -> None:
    global _grader
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the main process's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if own_assignment:
        root, name, settings = own_assignment
        _grader = Grader(Assignment(Course.open(root), name, settings))


def _grade(student_id: str) -> Graded:
    gc.collect()  # or the arrays of earlier students' tests would pile up
    return _grader.grade_student(student_id)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _end_with_children(os.getpid())


def _end_with_children(pid: int | None) -> None:
    with suppress(psutil.Error):
        worker = psutil.Process(pid)
        for process in [*worker.children(recursive=True), worker]:
            with suppress(psutil.Error):
                process.kill()

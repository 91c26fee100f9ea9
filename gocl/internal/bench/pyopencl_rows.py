"""PyOpenCL's side of the benchmark, written as its manual advises: kernels made once, buffers from a pool."""

from __future__ import annotations

import json
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import cast

import numpy as np
import pyopencl as cl
import pyopencl.tools
from numpy.typing import NDArray

Floats = NDArray[np.float32]
RANDOM = np.random.default_rng(1)


@dataclass
class Row:
    """Work that can be repeated, and a check of its last result."""

    repeat: Callable[[int], None]
    verify: Callable[[], bool]


def looping(call: Callable[[], object], verify: Callable[[], bool]) -> Row:
    def repeat(calls: int) -> None:
        for _ in range(calls):
            call()

    return Row(repeat, verify)


def random_floats(n: int) -> Floats:
    return np.resize(RANDOM.random(min(n, 65521), dtype=np.float32) + np.float32(0.5), n)


def are_squares(data: Floats, result: Floats) -> bool:
    return bool(np.array_equal(result, data * data))


class Rows:
    """Each public method sets up the row of its name."""

    def __init__(self, context: cl.Context, source: str) -> None:
        self.context = context
        self.queue = cl.CommandQueue(context)
        self.pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(self.queue))
        self.program = cl.Program(context, source).build()
        self.lock = threading.Lock()

    def _pooled(self, like: Floats) -> cl.Buffer:
        return cast("cl.Buffer", self.pool.allocate(like.nbytes))

    def _round_trip(self, kernel: cl.Kernel, data: Floats, result: Floats) -> Floats:
        with self.lock:  # Neither a kernel's arguments nor the pool are safe to share.
            source, target = self._pooled(data), self._pooled(data)
            upload = cl.enqueue_copy(self.queue, source, data, is_blocking=False)
            kernel(self.queue, data.shape, None, source, target)
            cl.enqueue_copy(self.queue, result, target)
            del upload, source, target  # Dropping the upload's event any sooner would wait for it.
        return result

    def _allocating(self, kernel: cl.Kernel, next_data: Callable[[], Floats]) -> Row:
        last: list[Floats] = []

        def call() -> None:
            data = next_data()
            last[:] = data, self._round_trip(kernel, data, np.empty_like(data))

        return looping(call, lambda: are_squares(*last))

    def _reusing(self, data: Floats, result: Floats) -> Row:
        kernel = cl.Kernel(self.program, "square")
        return looping(lambda: self._round_trip(kernel, data, result), lambda: are_squares(data, result))

    def _pinned_floats(self, n: int) -> Floats:
        buffer = cl.Buffer(self.context, cl.mem_flags.READ_WRITE | cl.mem_flags.ALLOC_HOST_PTR, 4 * n)
        access = cast("cl.map_flags", cl.map_flags.READ | cl.map_flags.WRITE)
        floats: Floats = cl.enqueue_map_buffer(self.queue, buffer, access, 0, (n,), np.dtype(np.float32))[0]
        return floats

    def execute(self, kernel: str, n: int) -> Row:
        data = random_floats(n)
        return self._allocating(cl.Kernel(self.program, kernel), lambda: data)

    def into(self, n: int) -> Row:
        return self._reusing(random_floats(n), np.zeros(n, np.float32))

    def pinned(self, n: int) -> Row:
        data = self._pinned_floats(n)
        data[:] = random_floats(n)
        return self._reusing(data, self._pinned_floats(n))

    def new_lengths(self, source: str, shortest: int, count: int) -> Row:
        data, lengths = random_floats(shortest + count), iter(shortest + RANDOM.permutation(count))
        kernel = cl.Kernel(cl.Program(self.context, source).build(), "square")
        return self._allocating(kernel, lambda: data[: next(lengths)])

    def threads(self, callers: int, n: int) -> Row:
        members = [self.execute("square", n) for _ in range(callers)]
        executor = ThreadPoolExecutor(callers)

        def repeat(calls: int) -> None:
            list(executor.map(lambda member: member.repeat(calls), members))

        return Row(repeat, lambda: all(member.verify() for member in members))

    def buffers(self, n: int) -> Row:
        data, result = random_floats(n), np.zeros(n, np.float32)
        source, target = self._pooled(data), self._pooled(data)
        cl.enqueue_copy(self.queue, source, data)
        kernel = cl.Kernel(self.program, "square")

        def verify() -> bool:
            cl.enqueue_copy(self.queue, result, target)
            return are_squares(data, result)

        return looping(lambda: kernel(self.queue, (n,), None, source, target).wait(), verify)

    def invert(self, width: int, height: int) -> Row:
        pixels = RANDOM.integers(0, 256, (height, width, 4), dtype=np.uint8)
        rgba, size = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNORM_INT8), (width, height)
        create = getattr(cl, "create_image", cl.Image)  # Releases before 2024.2 have only the class.
        source, target = (create(self.context, cl.mem_flags.READ_WRITE, rgba, size) for _ in range(2))
        kernel, last = cl.Kernel(self.program, "invert"), [pixels]

        def call() -> None:
            last[0] = np.empty_like(pixels)
            upload = cl.enqueue_copy(self.queue, source, pixels, origin=(0, 0), region=size, is_blocking=False)
            kernel(self.queue, size, None, source, target)
            cl.enqueue_copy(self.queue, last[0], target, origin=(0, 0), region=size)
            del upload

        return looping(call, lambda: bool(np.array_equal(last[0], ~pixels)))


def serve(rows: Rows) -> None:
    """Answers requests, one JSON array a line, until the input ends."""
    idle = row = looping(lambda: None, lambda: False)
    for line in sys.stdin:
        request, *args = json.loads(line)
        reply: object = None
        if request == "version":
            reply = cl.VERSION_TEXT
        elif request == "start":
            row = getattr(rows, args[0])(*args[1:])
        elif request == "sample":
            start = time.perf_counter_ns()
            row.repeat(args[0])
            reply = time.perf_counter_ns() - start
        elif request == "verify":
            reply = row.verify()
        else:
            row = idle
            rows.pool.free_held()
        print(json.dumps(reply), flush=True)


def time_build(context: cl.Context, source: str) -> None:
    start = time.perf_counter()
    cl.Kernel(cl.Program(context, source).build(), "square")
    elapsed = time.perf_counter() - start
    row = Rows(context, source).into(4)
    row.repeat(1)
    if not row.verify():
        sys.exit("the result is wrong")
    print(elapsed)


def main(mode: str, platform_name: str, index: str, source: str) -> None:
    platform = next(p for p in cl.get_platforms() if p.name == platform_name)
    context = cl.Context([platform.get_devices()[int(index)]])
    if mode == "build":
        time_build(context, source)
    else:
        serve(Rows(context, source))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The side of PyOpenCL, NumPy and PyTorch in the benchmark. The libraries load on demand, since any may be missing."""

import functools
import importlib
import json
import math
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

RANDOM = np.random.default_rng(1)


class Row(NamedTuple):
    """Work that can be repeated, and a look at its last result."""

    repeat: Callable[[int], object]
    inspect: Callable[..., object]


def looping(call: Callable[[], Any], inspect: Callable[..., object]) -> Row:
    """Gives inspect what call last returned."""
    last = [None]

    def repeat(calls: int) -> None:
        for _ in range(calls):
            last[0] = call()

    return Row(repeat, lambda *args: inspect(last[0], *args))


def random_floats(n: int) -> np.ndarray:
    return np.resize(RANDOM.random(min(n, 65521), dtype=np.float32) + np.float32(0.5), n)


def are_squares(pair: tuple[np.ndarray, np.ndarray]) -> bool:
    return bool(np.array_equal(pair[0] * pair[0], pair[1]))


class PyOpenCL:
    """Written as its manual advises: kernels made once, buffers from a pool. Each public method sets up a row."""

    def __init__(self) -> None:
        cl = self.cl = importlib.import_module("pyopencl")
        tools = importlib.import_module("pyopencl.tools")
        self.version, self.opened = cl.VERSION_TEXT, time.perf_counter_ns()
        platform = next(p for p in cl.get_platforms() if p.name == sys.argv[1])
        self.context = cl.Context([platform.get_devices()[int(sys.argv[2])]])
        self.queue = cl.CommandQueue(self.context)
        self.pool = tools.MemoryPool(tools.ImmediateAllocator(self.queue))
        self.lock = threading.Lock()

    @functools.cache
    def _kernel(self, source: str, name: str = "square") -> Any:
        return self.cl.Kernel(self.cl.Program(self.context, source).build(), name)

    def _round_trip(self, kernel: Any, data: np.ndarray, result: np.ndarray, *scalars: np.int32) -> tuple:
        with self.lock:  # Neither a kernel's arguments nor the pool are safe to share.
            source, target = self.pool.allocate(data.nbytes), self.pool.allocate(data.nbytes)
            upload = self.cl.enqueue_copy(self.queue, source, data, is_blocking=False)
            kernel(self.queue, data.shape, None, source, *scalars, target)
            self.cl.enqueue_copy(self.queue, result, target)
            del upload, source, target  # Dropping the upload's event any sooner would wait for it.
        return data, result

    def _pinned_floats(self, n: int) -> np.ndarray:
        cl = self.cl
        buffer = cl.Buffer(self.context, cl.mem_flags.READ_WRITE | cl.mem_flags.ALLOC_HOST_PTR, 4 * n)
        return cl.enqueue_map_buffer(self.queue, buffer, cl.map_flags.READ | cl.map_flags.WRITE, 0, (n,), np.float32)[0]

    def execute(self, source: str, name: str, n: int, bounded: bool) -> Row:
        kernel, data, scalars = self._kernel(source, name), random_floats(n), [np.int32(n)] * bounded
        return looping(lambda: self._round_trip(kernel, data, np.empty_like(data), *scalars), are_squares)

    def into(self, source: str, n: int, pinned: bool) -> Row:
        kernel = self._kernel(source)
        data, result = (self._pinned_floats(n) if pinned else np.zeros(n, np.float32) for _ in range(2))
        data[:] = random_floats(n)
        return looping(lambda: self._round_trip(kernel, data, result), are_squares)

    def new_lengths(self, source: str, shortest: int, count: int) -> Row:
        kernel, data = self._kernel(source), random_floats(shortest + count)
        parts = (data[:n] for n in shortest + RANDOM.permutation(count))
        return looping(lambda: self._round_trip(kernel, part := next(parts), np.empty_like(part)), are_squares)

    def threads(self, source: str, callers: int, n: int) -> Row:
        members = [self.execute(source, "square", n, False) for _ in range(callers)]
        executor = ThreadPoolExecutor(callers)
        return Row(
            lambda calls: list(executor.map(lambda member: member.repeat(calls), members)),
            lambda: all(member.inspect() for member in members),
        )

    def buffers(self, source: str, n: int) -> Row:
        kernel, data, result = self._kernel(source), random_floats(n), np.zeros(n, np.float32)
        src, dst = self.pool.allocate(4 * n), self.pool.allocate(4 * n)
        self.cl.enqueue_copy(self.queue, src, data)

        def verify(_: object) -> bool:
            self.cl.enqueue_copy(self.queue, result, dst)
            return are_squares((data, result))

        return looping(lambda: kernel(self.queue, (n,), None, src, dst).wait(), verify)

    def invert(self, source: str, width: int, height: int) -> Row:
        cl, kernel = self.cl, self._kernel(source, "invert")
        pixels = RANDOM.integers(0, 256, (height, width, 4), dtype=np.uint8)
        rgba, size = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNORM_INT8), (width, height)
        src, dst = (cl.create_image(self.context, cl.mem_flags.READ_WRITE, rgba, size) for _ in range(2))

        def call() -> np.ndarray:
            result = np.empty_like(pixels)
            upload = cl.enqueue_copy(self.queue, src, pixels, origin=(0, 0), region=size, is_blocking=False)
            kernel(self.queue, size, None, src, dst)
            cl.enqueue_copy(self.queue, result, dst, origin=(0, 0), region=size)
            del upload
            return result

        return looping(call, lambda result: bool(np.array_equal(result, ~pixels)))


class NumPy:
    """Evaluates an expression on the inputs that algo_judge.go defines, and leaves judging it to Go."""

    version, module, word, where, wait = np.__version__, np, np.uint32, {}, None

    @functools.lru_cache(maxsize=6)
    def _noise(self, stream: int, n: int) -> Any:
        result, block = self.module.empty(n, dtype=self.module.float32, **self.where), 1 << (24 if self.where else 16)
        for start in range(0, n, block):
            bits = self.module.arange(start, min(start + block, n), dtype=self.word, **self.where) + (stream << 29)
            for _ in range(3):
                bits = ((bits ^ bits >> 15) * 0x2C1B3C6D + 1) & 0xFFFFFFFF
            result[start : start + block] = (bits >> 8) / (1 << 24) - 0.5
        return result

    def evaluate(self, expression: str, inputs: list[list[int]], shape: list[int], picks: list[int] | None) -> Row:
        module = self.module
        names = {"np": np, "torch": module, "random": RANDOM}
        names |= {name: self._noise(i, math.prod(dims)).reshape(dims) for i, (name, dims) in enumerate(zip("xy", inputs))}
        if "out" in expression:
            names["out"] = module.ones(shape, dtype=module.float32, **self.where)
        if picks:
            names["picks"] = module.arange(picks[0], **self.where) * picks[1] % picks[2]
        function = eval(f"lambda: {expression}", names)

        def call() -> Any:
            result = function()
            if self.wait and not isinstance(result, (int, float)):  # A number has been waited for.
                self.wait()
            return names["out"] if result is None else result

        def pick(result: Any, positions: list[int]) -> list[float]:
            return (np.asarray(result) if isinstance(result, int | float) else result).reshape(-1)[positions].tolist()

        return looping(call, pick)


class PyTorch(NumPy):
    """On the CUDA device, in true float32, waiting for each call."""

    def __init__(self) -> None:
        torch = self.module = importlib.import_module("torch")
        torch.backends.cuda.matmul.allow_tf32 = False
        self.word, self.where, self.wait = torch.int64, {"device": "cuda"}, torch.cuda.current_stream().synchronize
        self.version = f"{torch.__version__} on {torch.cuda.get_device_name()}"


def serve() -> None:
    """Answers requests, one JSON array a line, until the input ends."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What a library prints is no reply.
    load = functools.cache(lambda name: {"PyOpenCL": PyOpenCL, "NumPy": NumPy, "PyTorch": PyTorch}[name]())
    rows: dict[str, Row] = {}

    def answer(request: str, library: str, *args: Any) -> object:
        match request:
            case "load":
                return load(library).version
            case "start":
                rows[library] = getattr(load(library), args[0])(*args[1:])
            case "sample":
                start = time.perf_counter_ns()
                rows[library].repeat(args[0])
                return time.perf_counter_ns() - start
            case "inspect":
                return rows[library].inspect(*args)
            case "stop":
                del rows[library]
                if library == "PyOpenCL":
                    load(library).pool.free_held()
        return None

    for line in sys.stdin:
        try:
            reply = json.dumps({"value": answer(*json.loads(line))}, allow_nan=False)
        except Exception as error:
            reply = json.dumps({"error": " ".join(repr(error).split())[:300]})
        print(reply, file=replies, flush=True)


def time_start(source: str) -> None:
    """Prints the nanoseconds of a build, and those from before the device was opened to the first result."""
    library = PyOpenCL()
    start = time.perf_counter_ns()
    library._kernel(source)
    built = time.perf_counter_ns()
    row = library.into(source, 4, False)
    row.repeat(1)
    print(built - start, time.perf_counter_ns() - library.opened)
    sys.exit(None if row.inspect() else "the result is wrong")


if __name__ == "__main__":
    time_start(sys.argv[3]) if sys.argv[3:] else serve()

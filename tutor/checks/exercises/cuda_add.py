"""Vector addition, with blocks of several sizes."""

from collections.abc import Iterator

import numpy as np

from tutor.checks.cuda.budgets import covering, shared_out, size_of
from tutor.checks.cuda.exercise import Case, CudaCheck, Guess, Launch, fresh, given, result
from tutor.checks.tensors import EPS, Array, Expected, Random


def case(n: int, block: int) -> Case:
    def make(random: Random) -> Launch:
        x, y = given(random.normal(size=n)), given(random.normal(size=n))
        return Launch(covering(n, block), block, {"x": x, "y": y, "out": fresh(n), "n": n})

    return Case(f"n={n}, blocks of {block}", make)


def reference(x: Array, y: Array, out: Array, n: int) -> Expected:
    return result("out", x + y, EPS["float32"] * np.abs(x + y))


def mistakes(x: Array, y: Array, out: Array, n: int) -> Iterator[Guess]:
    yield Guess("The result is just x: y was never added.", x)
    yield Guess("The result is just y: x was never added.", y)
    yield Guess("The result is twice x, as in the lesson's kernel. Add y[i] to x[i].", 2 * x)
    yield Guess("The sum has lost its fraction. Keep it in a float, not an int.", np.trunc(x + y))


CHECK = CudaCheck(
    "add",
    "const float* x, const float* y, float* out, int n",
    [case(6, 4), case(1, 32), case(64, 32), case(257, 256), case(500, 128), case(1100, 1024), case(2100, 64)],
    reference,
    mistakes,
    budget=lambda counts: shared_out(counts, "store", size_of(counts, "n")),
)

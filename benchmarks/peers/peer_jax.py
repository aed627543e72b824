"""The workloads in JAX, each compiled as a whole. Every form waits for its result."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import jax
import jax.numpy as jnp
import peer_work
from peer_work import Forms, Run

import benchdock

plugin = benchdock.Plugin("peer_jax", "1.0.0")
GENERATORS = ("threefry2x32", "rbg")


def waiting(function: Callable[..., Any], *arguments: Any) -> Run:
    return lambda: jax.block_until_ready(function(*arguments))


def _draw(shape: tuple[int, ...], key: Any, parameters: list[Any]) -> Any:
    mean, stddev, low, high = (p[:, None] for p in parameters)
    standard = jax.random.truncated_normal(
        key, (low - mean) / stddev, (high - mean) / stddev, shape
    )
    return jnp.clip(mean + stddev * standard, low, high)


draw = jax.jit(_draw, static_argnums=0)
add_all = jax.jit(lambda terms: sum(terms[1:], terms[0]))


def samples(shape: list[int], parameters: list[Any], seed: int) -> Forms:
    return {
        kind: partial(waiting, draw, tuple(shape), jax.random.key(seed, impl=kind), parameters)
        for kind in GENERATORS
    }


def sums(inputs: list[Any]) -> Forms:
    """Arrays that are aligned to 64 bytes are shared, so their later changes are seen."""
    is_shared = all(term.ctypes.data % 64 == 0 for term in inputs)
    terms = [jax.dlpack.from_dlpack(term) for term in inputs] if is_shared else inputs
    return {"jit": partial(waiting, add_all, terms)}


@cache
def compiled_step(order: str, size: int, count: int, is_loop: bool) -> Any:
    def loop(key: Any) -> Any:
        def link(index: Any, carried: Any) -> Any:
            total, term = carried
            if order == "unordered":
                term = jax.random.uniform(jax.random.fold_in(key, index), [size])
            elif order != "replicated":
                term = jnp.tanh(1 + term)
            return total + term, term

        first = jax.random.uniform(key, [size])
        return jax.lax.fori_loop(1, count, link, (first, first), unroll=4)[0], first

    def whole(key: Any) -> Any:
        drawn = jax.random.uniform(key, [count if order == "unordered" else 1, size])
        return jnp.broadcast_to(drawn, [count, size]).sum(0), drawn[0]

    return jax.jit(loop if is_loop else whole)


def steps(order: str, size: int, count: int) -> Forms:
    return {
        f"{kind} {is_loop}": partial(
            waiting, compiled_step(order, size, count, is_loop), jax.random.key(0, impl=kind)
        )
        for kind in GENERATORS
        for is_loop in ([True] if order in ("ordered", "reversed") else [True, False])
    }


def loops(iterations: int, is_recurrence: bool) -> Forms:
    def count(limit: Any) -> Any:
        return jax.lax.while_loop(lambda i: i < limit, lambda i: i + 1, 0)

    def recur(limit: Any) -> Any:
        return jax.lax.fori_loop(0, limit, lambda i, y: y * y + i, jnp.int64(0))

    jax.config.update("jax_enable_x64", is_recurrence)  # Each instance has workers of its own.
    loop = jax.jit(recur if is_recurrence else count)
    return {"while_loop": partial(waiting, loop, jnp.asarray(iterations))}


def squares(matrix: Any) -> Forms:
    return {"vmap": partial(waiting, jax.jit(jax.vmap(lambda y: y * y.T)), jnp.asarray(matrix))}


peer_work.add_sampler(plugin, "jax", samples)
peer_work.add_summer(plugin, "jax", sums)
peer_work.add_step(plugin, steps)
peer_work.add_loops(plugin, loops)
peer_work.add_parallel(plugin, squares)

"""The workloads in PyTorch, eagerly and compiled. It has no loop or pipeline outside Python."""

from collections.abc import Callable
from functools import partial
from typing import Any

import peer_work
import torch
from peer_work import LARGE, Forms, Run

import benchdock

plugin = benchdock.Plugin("peer_torch", "1.0.0")
torch.set_grad_enabled(False)
LINKS = 23  # of a chain are compiled as one function, since all 299 would take minutes


def compiled(function: Callable[..., Any], *arguments: Any) -> Run:
    return partial(torch.compile(function, fullgraph=True, dynamic=False), *arguments)


def samples(shape: list[int], parameters: list[Any], seed: int) -> Forms:
    """This is the method of torch.nn.init.trunc_normal_, which takes only one interval."""
    mean, stddev, low, high = (torch.from_dlpack(p)[:, None] for p in parameters)
    out = torch.empty(shape)
    generator = torch.Generator()

    def draw() -> Any:
        scale = stddev * 2**0.5
        first, last = torch.erf((low - mean) / scale), torch.erf((high - mean) / scale)
        out.uniform_(generator=generator.manual_seed(seed))
        torch.addcmul(first, out, last - first, out=out).clamp_(-1 + 2**-24, 1 - 2**-24).erfinv_()
        return torch.addcmul(mean, out, scale, out=out).clamp_(low, high)

    def place(uniform: Any) -> Any:
        scale = stddev * 2**0.5
        first, last = torch.erf((low - mean) / scale), torch.erf((high - mean) / scale)
        inverse = (first + uniform * (last - first)).clamp(-1 + 2**-24, 1 - 2**-24).erfinv()
        return (mean + inverse * scale).clamp(low, high)

    def draw_compiled() -> Run:
        placed = compiled(place, out)
        return lambda: (out.uniform_(generator=generator.manual_seed(seed)), placed())[1]

    return {"erfinv": lambda: draw} | ({"compiled": draw_compiled} if out.numel() >= LARGE else {})


def sums(inputs: list[Any]) -> Forms:
    terms = [torch.from_dlpack(term) for term in inputs]
    total = torch.empty_like(terms[0])

    def in_place() -> Any:
        torch.add(terms[0], terms[1], out=total)
        for term in terms[2:]:
            total.add_(term)
        return total

    forms = {"in place": lambda: in_place, "stack": lambda: lambda: torch.stack(terms).sum(0)}
    if total.numel() >= LARGE:
        forms["compiled"] = partial(compiled, lambda *each: sum(each[1:], each[0]), *terms)
    return forms


def steps(order: str, size: int, count: int) -> Forms:
    matrix = torch.empty(count, size)

    def one_by_one() -> Any:
        first = torch.rand(size)
        total, term = first.clone(), first.clone()
        for _ in range(count - 1):
            if order != "replicated":
                term = term.uniform_() if order == "unordered" else term.add_(1).tanh_()
            total.add_(term)
        return total, first

    def all_at_once() -> Any:
        terms = matrix.uniform_() if order == "unordered" else torch.rand(size).expand(count, size)
        return terms.sum(0), terms[0]

    def drawn_and_added() -> Any:
        terms = torch.rand(count if order == "unordered" else 1, size).expand(count, size)
        return terms.sum(0), terms[0]

    def links(total: Any, term: Any) -> Any:
        for _ in range(LINKS):
            term = (1 + term).tanh()
            total = total + term
        return total, term

    def chain_compiled() -> Run:
        advance = torch.compile(links, fullgraph=True, dynamic=False)

        def run() -> Any:
            first = torch.rand(size)
            total, term = first.clone(), first
            for _ in range((count - 1) // LINKS):
                total, term = advance(total, term)
            for _ in range((count - 1) % LINKS):
                term = (1 + term).tanh()
                total += term
            return total, first

        return run

    if order in ("ordered", "reversed"):
        return {"one by one": lambda: one_by_one, "compiled": chain_compiled}
    return {
        "one by one": lambda: one_by_one,
        "all at once": lambda: all_at_once,
        "compiled": partial(compiled, drawn_and_added),
    }


def squares(matrix: Any) -> Forms:
    rows = torch.from_dlpack(matrix)
    out = torch.empty_like(rows)
    return {
        "mul": lambda: lambda: torch.mul(rows, rows, out=out),
        "compiled": partial(compiled, lambda y, into: into.copy_(y * y), rows, out),
    }


peer_work.add_sampler(plugin, "torch", samples)
peer_work.add_summer(plugin, "torch", sums)
peer_work.add_step(plugin, steps)
peer_work.add_parallel(plugin, squares)

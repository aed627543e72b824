"""The workloads in PyTorch, eagerly and in place. It has no loop or pipeline outside Python."""

from typing import Any

import peer_work
import torch
from peer_work import Forms

import benchdock

plugin = benchdock.Plugin("peer_torch", "1.0.0")
torch.set_grad_enabled(False)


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

    return {"erfinv": lambda: draw}


def sums(inputs: list[Any]) -> Forms:
    terms = [torch.from_dlpack(term) for term in inputs]
    total = torch.empty_like(terms[0])

    def in_place() -> Any:
        torch.add(terms[0], terms[1], out=total)
        for term in terms[2:]:
            total.add_(term)
        return total

    return {"in place": lambda: in_place, "stack": lambda: lambda: torch.stack(terms).sum(0)}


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

    chained = order in ("ordered", "reversed")
    return {"one by one": lambda: one_by_one} | (
        {} if chained else {"all at once": lambda: all_at_once}
    )


def squares(matrix: Any) -> Forms:
    rows = torch.from_dlpack(matrix)
    out = torch.empty_like(rows)
    return {"mul": lambda: lambda: torch.mul(rows, rows, out=out)}


peer_work.add_sampler(plugin, "torch", samples)
peer_work.add_summer(plugin, "torch", sums)
peer_work.add_step(plugin, steps)
peer_work.add_control_flow(plugin, None, squares)

"""One panel for each theorem: the measured error with its confidence band, and the bound."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from . import experiments
from .algorithms import AdaGrad, AdaGradNorm, Array
from .experiments import Estimate, Experiment, measure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

HORIZONS = [2**k for k in range(13)]
ACTIVE_TIMES = tuple(n**4 * (n + 1) ** 2 for n in range(1, 6))  # the theorem's choice against the rate 1/sqrt(T)
MEAN_ERROR = r"$E\,f(\bar x_T) - f^*$"


@dataclass(frozen=True)
class Panel:
    theorem: str
    title: str
    formula: str
    curves: dict[str, list[Experiment]]  # by label; a curve has several if the instance depends on T
    quantity: str = MEAN_ERROR
    is_upper: bool = False
    between: Sequence[int] = ()  # times without a bound at which to measure too
    rate: tuple[str, Callable[[Array], Array]] | None = None  # a rate that the error outgrows


def _abc_curves(method: type[AdaGradNorm | AdaGrad]) -> dict[str, list[Experiment]]:
    return {f", C = {sigma**2}": [experiments.abc_noise(method, sigma, HORIZONS)] for sigma in (1, 0)}


def panels() -> list[Panel]:
    around_pulses = {time + lag for time in ACTIVE_TIMES for lag in range(120)}
    return [
        Panel(
            "theorem_3_1",
            "Theorem 3.1, pulses:\nthe last iterate has no rate",
            r"$\lambda\delta^2/(2n(n+1))$ at $\tau_n+1$",
            {"": [experiments.pulses(ACTIVE_TIMES)]},
            quantity=r"$E\,f(x_T) - f^*$",
            between=sorted(around_pulses),
            rate=(r"the rate to beat, $1/(16\sqrt{T})$", lambda T: 1 / (16 * np.sqrt(T))),
        ),
        Panel(
            "theorem_3_5",
            "Theorem 3.5, cascade:\na large error stays too likely",
            r"$\delta_m$ at $T_m$, $m = 1, 3, \ldots, 15$",
            {"": [experiments.cascade(range(1, 16, 2))]},
            quantity=r"$P(f(\bar x_T) - f^* > \lambda\rho^2/40)$",
        ),
        Panel(
            "theorem_3_8",
            "Theorem 3.8, rare correction:\nthe worst error does not fall",
            r"$\eta\sigma^2/(64\,\bar b)$",
            {"": [experiments.rare_correction(T) for T in HORIZONS[1:]]},
        ),
        Panel(
            "theorem_3_10",
            "Theorem 3.10, coin toss:\nAdaGrad loses a logarithm",
            r"$\eta G\,\log T/(1000\sqrt{T})$",
            {"": [experiments.coin_toss(T) for T in HORIZONS[7:]]},
        ),
        Panel(
            "sgd_lower_bound",
            "Appendix D, fair signs:\nso does SGD with steps $\\alpha/\\sqrt{t}$",
            r"$\alpha\sigma^2\log T/(1000\sqrt{T})$",
            {"": [experiments.fair_signs(T) for T in HORIZONS[6:]]},
        ),
        Panel(
            "sgd_constant_step",
            "Appendix D, a quadratic:\nSGD with a constant step",
            r"$\|x_1 - x^*\|^2/(\alpha T) + \alpha\sigma^2$",
            {"": [experiments.constant_step(HORIZONS)]},
            is_upper=True,
        ),
        Panel(
            "theorem_3_14_norm",
            "Theorem 3.14, a quadratic:\nAdaGrad-Norm under ABC noise",
            "(3.11)",
            _abc_curves(AdaGradNorm),
            is_upper=True,
        ),
        Panel(
            "theorem_3_14_coordinate",
            "Theorem 3.14, a quadratic:\nAdaGrad under ABC noise",
            "(3.12)",
            _abc_curves(AdaGrad),
            is_upper=True,
        ),
    ]


def figure(paths: int, seed: int) -> Figure:
    from matplotlib.figure import Figure  # `proofcheck check lemmas` imports this module too

    rng = np.random.default_rng(seed)
    page = Figure(figsize=(17, 9.5), layout="constrained")
    page.suptitle(
        "Measured errors beside their bounds, which are reconstructed from a summary of the paper\n"
        f"{paths:,} paths, seed {seed}. Bands are pointwise 95% confidence intervals, often thinner than the line"
    )
    for axes, panel in zip(page.subplots(2, 4).flat, panels(), strict=True):
        _draw(axes, panel, paths, rng)
    return page


def _draw(axes: Axes, panel: Panel, paths: int, rng: np.random.Generator) -> None:
    side = "upper" if panel.is_upper else "lower"
    heights: list[float] = []
    for colour, (label, curve) in zip(("C0", "C1"), panel.curves.items(), strict=False):
        bounds = {T: bound for experiment in curve for T, bound in experiment.bounds.items()}
        found = [point for each in curve for point in measure(each, [*each.bounds, *panel.between], paths, rng)]
        _draw_estimates(axes, found, list(bounds), colour, f"measured{label}")
        style = ("" if panel.between else "--") + ("v" if panel.is_upper else "^")  # points to where the error lies
        axes.plot(
            *zip(*bounds.items(), strict=True),
            style,
            color=colour if label else "C3",
            fillstyle="none",
            label=f"{side} bound {panel.formula}{label}",
        )
        heights += [*bounds.values(), *(each.mean for each in found if each.T in bounds and each.mean > 0)]
    if panel.rate:
        ends = np.array(axes.dataLim.intervalx)
        axes.plot(ends, panel.rate[1](ends), ":", color="black", label=panel.rate[0])
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(yscale="log", xlabel="T", ylabel=panel.quantity, title=panel.title)
    axes.set_ylim(min(heights) / 8, max(heights) * 8)
    axes.tick_params(which="minor", labelbottom=False, labelleft=False)
    axes.grid(alpha=0.3)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), frameon=False)


def _draw_estimates(axes: Axes, found: list[Estimate], marked: list[int], colour: str, label: str) -> None:
    T, mean, margin = np.array([(each.T, each.mean, each.margin) for each in found]).T
    at = np.isin(T, marked)
    axes.plot(T, mean, ".-", color=colour, markevery=list(at), label=label)
    axes.fill_between(T, mean - margin, mean + margin, color=colour, alpha=0.25, linewidth=0)
    axes.errorbar(T[at], mean[at], margin[at], fmt="none", color=colour, capsize=2, linewidth=0.8)

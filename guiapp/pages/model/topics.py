"""The priors, sorted into topics that are each edited and plotted as one."""

from typing import NamedTuple


class Topic(NamedTuple):
    """`fields` gives each field's slider its two ends, or None for no slider. The first field names the plot."""

    title: str
    explanation: str
    fields: dict[str, tuple[float, float] | None]

    @property
    def key(self) -> str:
        return next(iter(self.fields))


TOPICS = {
    "adaptive": (
        Topic(
            "Trend",
            "The output's typical value is a sum of terms, each a smooth curve or a step in one to three inputs. "
            "The prior is broad, so the runs soon overrule it.",
            {"trend_terms": (1, 200)},
        ),
        Topic(
            "Inputs that matter",
            "Each term picks its inputs by lot, and inputs that proved useful get more tickets. This prior says how "
            "uneven the shares are at the start. At the number of inputs or above, it favours no pattern of shares.",
            {"active_inputs": (0.5, 100)},
        ),
        Topic(
            "Spread",
            "The simulator's noise may grow or shrink with the inputs. An input can matter in this way alone, "
            "without moving the mean.",
            {"scale_terms": (0.1, 20)},
        ),
        Topic(
            "Regimes",
            "The output is a mixture of normal components. One is enough for plain noise; more give it two peaks, "
            "a skew or a heavy tail.",
            {"regime_odds": (0.05, 10), "most_regimes": (1, 12)},
        ),
        Topic(
            "Where regimes apply",
            "Each component's weight may change with the inputs, gradually or like a switch.",
            {"gate_terms": (0.1, 20)},
        ),
        Topic(
            "The output's scale",
            "A skewed output is often simple on another scale, such as its logarithm. Mutual information is the "
            "same on every such scale, and results are always given in the output's own units.",
            {"warp": None},
        ),
    ),
    "thesis": (
        Topic(
            "Locality",
            "Runs that lie near the same knot share their regression lines. ψ decides what counts as near, and so "
            "how quickly the output's distribution can change with the inputs.",
            {"log_psi_mean": (-6, 6), "log_psi_variance": (0.02, 10)},
        ),
        Topic(
            "Noise",
            "Runs scatter around their regression line with one common standard deviation, σ. It cannot fall far "
            "below this prior's left edge, which limits the MI that a very sharp output can show.",
            {"noise_shape": (0.02, 50), "noise_scale": (1e-4, 10)},
        ),
        Topic(
            "Clusters",
            "Within a group, the runs are shared among regression lines. Several lines let the output have "
            "several peaks at the same inputs.",
            {"cluster_concentration": (0.05, 50)},
        ),
        Topic(
            "Groups",
            "A run is offered to the knots in turn, and each takes it with a chance: its strength times its "
            "nearness. Weak sticks pass runs on, which makes more groups.",
            {"stick_concentration": (0.1, 20)},
        ),
        Topic(
            "Knots",
            "Each group is centred on a knot. The knots should cover the range of the inputs.",
            {
                "knots": None,
                "knot_mean": (-3, 3),
                "knot_spread": (0.2, 5),
                "grid_low": None,
                "grid_high": None,
                "grid_points": (2, 201),
            },
        ),
        Topic(
            "Typical line",
            "The intercepts and slopes of all the regression lines gather around one typical line.",
            {"centre_mean": (-3, 3), "centre_variance": (0.01, 100)},
        ),
        Topic(
            "Scatter of the lines",
            "How far the regression lines stray from the typical one. Curved relations need lines that differ.",
            {"scatter_freedom": None, "scatter_scale": (0.01, 100)},
        ),
        Topic(
            "Units",
            "All the other priors refer to the runs as plotted here. Their defaults suit values of about −2 to 2.",
            {"standardise": None},
        ),
    ),
}

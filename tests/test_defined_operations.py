"""What the kernel defines can be typed, proved and refuted, and leaves its name free."""

import pytest

import proofcheck as pc
from proofcheck import InputError, check, read_claim

LET = {"f": "function", "u": "vector", "v": "vector", "T": "int", "z": "vector_seq"}


@pytest.mark.parametrize(
    ("given", "show", "verdict"),
    [
        (["convex(f)"], "Sum(bregman(f, z[t], u), (t, 1, T)) >= 0", "proved"),
        (["smooth(f, L)"], "bregman(f, u, 0) <= L/2*norm(u)**2", "proved"),
        (["smooth(f, L)"], "bregman(f, u, 0) <= L/3*norm(u)**2", "refuted"),
        (["convex(f)"], "bregman(f, u, v) == bregman(f, v, u)", "refuted"),
        (["lipschitz(f, G)"], "f(u) - f(v) <= G*norm(u - v)", "proved"),
        (["lipschitz(f, G)"], "f(u) - f(v) <= G/2*norm(u - v)", "refuted"),
        (["lipschitz(f, G)", "G <= H"], "lipschitz(f, H)", "proved"),
        (["lipschitz(f, G)"], "lipschitz(f, G/2)", "refuted"),
        (["lipschitz(f, G)"], "lipschitz(f, G*x/x)", "undefined"),
        (["smooth(f, L)"], "convex(f)", "refuted"),
    ],
)
def test_verdict(given, show, verdict):
    assert check(read_claim("c", let=LET, given=given, show=show)).verdict == verdict


def test_python_says_the_same():
    f, (u, v), G = pc.function("f"), pc.vectors("u v"), pc.real("G")
    typed = read_claim("c", let=LET, given=["lipschitz(f, G)"], show="bregman(f, u, v) <= G")
    built = pc.Claim("c", given=[pc.lipschitz(f, G)], show=pc.bregman(f, u, v) <= G)
    assert check(built).statement == check(typed).statement


@pytest.mark.parametrize(
    "fields",
    [
        {"show": "bregman + lipschitz == lipschitz + bregman"},
        {"define": {"bregman(x, y)": "(x - y)**2"}, "show": "bregman(3, 1) == 4"},
        {"let": {"lipschitz": "function", "u": "vector"}, "show": "lipschitz(u) == lipschitz(u + 0)"},
    ],
)
def test_a_claim_may_take_the_name(fields):
    assert check(read_claim("c", **fields)).verdict == "proved"


@pytest.mark.parametrize("show", ["bregman(f, u) >= 0", "bregman(u, u, v) >= 0", "bregman(f, u, 1) >= 0"])
def test_wrong_arguments_are_explained(show):
    with pytest.raises(InputError, match=r"it takes \(function, vector, vector\)"):
        read_claim("c", let=LET, show=show)

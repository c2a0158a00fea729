"""Words that limit what a sentence says, in ways that no formula of ours states. Each makes us use less of a paper."""

import re

FORMULA = r"\$\d+"  # as it stands in the text of a sentence


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(rf"(?<!\S)(?:{pattern})" for pattern in patterns))


ON_EVENT = _any(
    r"with (?:\S+ ){0,2}prob\w*|w\.p\.|w\.h\.p\.|(?:on|under) the (?:\w+ )?event",
    rf"^on {FORMULA} (?:,|we|it|one)|conditioned on the event",
)
CONFIDENCE = _any(rf"(?:with probability|w\.p\.) (?:of )?(?:at least|no less than) ({FORMULA})")
QUALIFIED = _any(
    ON_EVENT.pattern,
    r"(?:large|small) enough|sufficiently|eventually|infinitely (?:many|often)|almost (?:every|all)",
    r"approximately|roughly|informal|heuristic|in expectation|on average|in the limit|asymptotically",
    r"up to (?:an? )?(?:constant|log|factor)|either|resp\b|at least one|one of the",
    r"(?:one|some) (?:iterate|index)\b|pigeon",
    rf"{FORMULA} (?:, )?or \$|(?:even|odd|large|small) {FORMULA} (?:,|we|it)",
    rf"{FORMULA} (?:is )?(?:even|odd) (?:,|\.|we)",
    # What is announced is not yet known.
    r"what we (?:must|need|want|have to)|(?:remains|has|needs|is) to be (?:shown|proved|proven|established)",
    r"will be (?:shown|proved|proven|established)|(?:next|following) (?:lemma|theorem|proposition) (?:will )?show",
)
ALTERNATIVES = _any(
    r"(?:one|either) of the (?:following|two|three)|at least one|options?\b|otherwise|else\b|^with prob\w* \$|default"
)
DISOWNED = _any(
    r"(?:example|instance|special|particular|cases?|previous|prior|existing|earlier)\b|e\.g\.|†",
    r"(?:common|usual|customary|typical|tempting) to|(?:commonly|often|usually|typically|they) (?:\w+ )?(?:assum"
    r"|requir)",
    r"s\.t\.|subject to|counterexample",
    r"(?:but|however|unlike|whereas)\b|(?:analyses|works?|authors|papers|results) (?:\w+ )?(?:assum|requir)",
)
NOT_INVOKED = _any(
    r"(?:without|instead of|in place of|except|rather than|but not|drop\w*|replac\w+) (?:\w+ ){0,2}(?:assumption|§)",
    r"(?:§|assumption \S+) \)? ?(?:, )?or (?:assumption|§)|§ \( \w{1,3} \)|§ (?:fails|does not|need not|is not)",
    r"(?:[ah]|assumption )\d ?['\u2019]",  # a variant
)
ILLUSTRATION = _any(r"counter ?-? ?example|for (?:example|instance)|e\.g\.(?! (?:, )?†)|as an example")
NAMED_METHOD = _any(r"(?:iterates?|sequences?|outputs?) (?:\S+ )?(?:of|\w+ed by) (?!(?:the )?(?:algorithm|§|\(|\$))")
AFTERTHOUGHT = _any(r"^(?:this|it|the above)(?: \w+){0,2} (?:holds|is true|is valid) (?:only|for|if|when|provided|as)")
CONSTRAINT = _any(r"s\. ?t\b|subject to|such that|among|constrain")
ENTRYWISE = _any(r"(?:coordinate|element|entry|component) ?-? ?wise")
ARROW = _any(rf"{FORMULA} [^$]*(?:⟹|⟺|\\(?:long)?leftarrow|\\impliedby)[^$]*{FORMULA}")
CLAIM = _any(r"^claim(?: \S+)? [.:]")
CASE_TITLE = _any(r"case|(?:non ?)?(?:convex|smooth)")
LIMITS = _any(r"(?:only|provided|assum\w+|unless|except|requires?)\b")
INDUCTION = _any(r"inducti|(?:claim|statement|result|bound|assertion) (?:holds|is true) (?:at|for|up to)")
REFUTED = _any(r"(?:contradict\w*|impossible|absurd|cannot (?:be|happen|hold))\b")
REWORDS = _any(r"(?:this|it|which|that|the latter) (?:becomes|reads|is|means|amounts|holds if)|equivalent|rearrang")
SPECIAL_TITLE = _any(CASE_TITLE.pattern, "setting|regime")
# A reason that makes a line true although its symbols, taken freely, do not.
STRUCTURAL = _any(
    r"orthogonal|parallel|independen|mean (?:- )?zero|zero (?:- )?mean|unbiased|minimality|optimality|symmetr",
    r"vanish|disjoint|idempotent|martingale|stationar|commut|unit (?:vector|norm)|orthonormal",
)
OVERWRITTEN = _any(
    r"(?:project|clip|normali[sz]e|round|truncate|(?:re)?scale|reset|halve|double|(?:in|de)crease|reduce|shrink)"
    rf" ({FORMULA})"
)
DRAWN = _any(rf"(?:sample|draw|choose|pick|select)s? (?:\w+ ){{0,3}}({FORMULA})")
# An adjective picks out some iterations or workers, unless it is one of these.
_ANY_ONE = (
    "single|given|fixed|same|next|previous|last|first|second|third|final|current|above|following|arbitrary|other"
    "|gradient|descent|local|global|inner|outer|update|proximal|time|communication|average|averaged|key|main|new|th"
    "|the|these|one|two|forward|backward|prox|training|subsequent"
)
SOME_ONLY = _any(
    rf"(?:an?|the|every|each|any|all) (?!(?:{_ANY_ONE}) )[a-z]+"
    r" (?:iterat(?:ion|e)|step|round|worker|client|node|agent|machine|coordinate)s?(?!\S)(?! (?:- )?(?:size|length))"
)
OF_A_KIND = _any(
    rf"({FORMULA}) (?:is (?:an?|the|not)|being|an?) (?!(?:\S+ ){{0,2}}(?:index|counter|number|integer|iteration)\b)"
)
CHANGING_CONSTANT = _any(r"from (?:one )?(?:line|place|occurrence) to|generic (?:\w+ )?constant")

_OPENING = re.compile(r"(?:on|in|for|at|during|inside|outside|within|near) ((?:[a-z-]+ ){1,5})(?:,|we|it|one)(?!\S)")
_CONNECTIVE = _any(
    r"(?:particular|addition|fact|view|turn|words|hand|terms?|parts?|sides?|order|summary|conclusion|end|steps?)\b",
    r"(?:equation|inequality|light|simplicity|convenience|brevity|ease|this|that|follows|general|all|any|every)\b",
    r"(?:each|both|contrast|proof|sequel|bounds?|line|above|following|sum|similar|same|last|first|second|third)\b",
    r"(?:next|other|latter|former|total|short|detail|sake|clarity|completeness|notation\w*|purposes?|rest)\b",
)
_ONE_TIME = _any(r"(?:first|last|initial|final) (?:iteration|round|epoch)", r"(?:phase|regime|period)\b")
_SPAN = re.compile(r"(?:before|until|while) (?!\w+ing\b|we\b)|after (?:\S+ ){0,3}(?:burn|warm|phase|period|restart)")
_STAGE = _any(r"step|bound|part|term|proof|conclu|final|combin|putting|estimat|control|analy|notation|prelim")


def opens_case(text: str) -> bool:
    """As "On successful iterations we have" does, or a condition before a colon or after the mark of an item."""
    found = _OPENING.match(text)
    is_limited = found and (not _CONNECTIVE.search(found[1]) or _ONE_TIME.search(found[1]))
    return (
        bool(is_limited or _SPAN.match(text))
        or re.match(rf"{FORMULA} :|(?:\( )?\w{{1,3}} \) {FORMULA} [.,:]", text) is not None
    )


def names_case(title: str) -> bool:
    """Whether a heading inside a proof may start a case, and not a stage."""
    return "case" in title or not _STAGE.search(title)

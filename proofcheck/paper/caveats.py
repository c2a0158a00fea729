"""Words that limit what a sentence says, in ways that no formula of ours states. Each makes us use less of a paper."""

import re

FORMULA = r"\$\d+"  # as it stands in the text of a sentence


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(rf"(?<!\S)(?:{pattern})" for pattern in patterns))


ON_EVENT = any_of(
    r"with (?:\S+ ){0,2}prob\w*|w\.p\.|w\.h\.p\.|(?:on|under) the (?:\w+ )?event",
    rf"^on {FORMULA} (?:,|we|it|one)|conditioned on the event|the probability that|outside (?:of )?an? (?:set|event)",
)
CONFIDENCE = any_of(rf"(?:with probability|w\.p\.) (?:of )?(?:at least|no less than) ({FORMULA})")
QUALIFIED = any_of(
    ON_EVENT.pattern,
    r"(?:large|small) enough|sufficiently|eventually|infinitely (?:many|often)|almost (?:every|all)",
    r"approximately|roughly|ignoring|neglecting|modulo",
    r"informal|heuristic|in expectation|on average|in the limit|asymptotically",
    r"up to (?:an? )?(?:constant|log|factor)|either|resp\b|at least one|one of the",
    r"(?:one|some) (?:iterate|index)\b|pigeon",
    rf"{FORMULA} (?:, )?or \$|(?:even|odd|large|small) {FORMULA} (?:,|we|it)",
    rf"{FORMULA} (?:is )?(?:even|odd) (?:,|\.|we)",
    # What is announced is not yet known.
    r"what we (?:must|need|want|have to)|(?:remains|has|needs|is) to be (?:shown|proved|proven|established)",
    r"will be (?:shown|proved|proven|established)|(?:next|following) (?:lemma|theorem|proposition) (?:will )?show",
)
ALTERNATIVES = any_of(
    r"(?:one|either) of the (?:following|two|three)|at least one|options?\b|otherwise|else\b|^with prob\w* \$|default"
)
DISOWNED = any_of(
    r"(?:example|instance|special|particular|cases?|previous|prior|existing|earlier)\b|e\.g\.|†",
    r"(?:common|usual|customary|typical|tempting) to|(?:commonly|often|usually|typically|they) (?:\w+ )?(?:assum"
    r"|requir)",
    r"s\.t\.|subject to|counterexample|toy\b|drop\b|both the|only [.,]",
    r"(?:but|however|unlike|whereas)\b|(?:analyses|works?|authors|papers|results) (?:\w+ )?(?:assum|requir)",
)
NOT_INVOKED = any_of(
    r"(?:without|instead of|in place of|except|rather than|but not|drop\w*|replac\w+) (?:\w+ ){0,2}(?:assumption|§)",
    r"(?:§|assumption \S+) \)? ?(?:, )?or (?:assumption|§)|§ \( \w{1,3} \)|§ (?:fails|does not|need not|is not)",
    r"(?:[ah]|assumption )\d ?['\u2019]",  # a variant
    r"(?:not|cannot|no|never) (?:\w+ ){0,3}assumption",
)
ILLUSTRATION = any_of(r"counter ?-? ?example|for (?:example|instance)|e\.g\.(?! (?:, )?†)|as an example")
NAMED_METHOD = any_of(r"(?:iterates?|sequences?|outputs?) (?:\S+ )?(?:of|\w+ed by) (?!(?:the )?(?:algorithm|§|\(|\$))")
AFTERTHOUGHT = any_of(
    r"^(?:this|it|the above)(?: \w+){0,2} (?:holds|is true|is valid) (?:only|for|if|when|provided|as)",
    r"^(?:indeed|to (?:see|prove|show|verify) (?:this|it|why)|this is because)\b",  # its proof comes next
)
PROVES = any_of(r"(?:prove|show|establish|verify|(?:^|to the )proof of) (?:(?!lemma|theorem)\S+ ){0,3}§")
# Of a definition or a line of an algorithm.
SOMETIMES = any_of(
    r"^(?:\S+ ){0,3}(?:(?<!even )(?:if|when|whenever|unless|once) (?!we\b)|otherwise|else\b|with prob"
    r"|every (?:\$|\d|few|other))",
    rf"optional|variant \w :|for such|recover|special case|reduces to|corresponds to {FORMULA}",
    rf"{FORMULA} (?:, )?or [a-z]",
    r"^at (?!(?:each|every|any|all|the|iteration|step|round|time) )\w+ (?:times|steps|iterations|rounds)",
)
IF_FOLLOWS = re.compile(
    r" (?:, )?(?:(?:if|when|whenever) (?!we\b)|(?:for|on|at) (?!all|the)[a-z]+ (?:steps|iterations|rounds)\b)"
)
JUMP = any_of(r"if .* go ?to\b")
ALLOWED = any_of(r"(?:allow\w*|possibl[ey]|includ\w+|corresponds to|case|recover\w*)\b")  # of a value
COMMENT = any_of(r"(?:weaker|stronger|alternatively|even|example|instance|(?:simple|typical|possible|one) choice)\b")
ITEM = re.compile(r"(?:\( )?(?:[ivx]+|[a-h]|\d) \)")
NEXT_PART = any_of(rf"^{ITEM.pattern}", r"(?:first|second|third|last) (?:claim|statement|assertion|item)|part \(")
CONSTRAINT = any_of(r"s\. ?t\b|subject to|such that|among|constrain")
ENTRYWISE = any_of(r"(?:coordinate|element|entry|component) ?-? ?wise")
ARROW = any_of(rf"{FORMULA} [^$]*(?:⟹|⟺|\\(?:long)?leftarrow|\\impliedby)[^$]*{FORMULA}")
CLAIM = any_of(r"^claim(?: \S+)? [.:]")
CASE_TITLE = any_of(r"case|(?:non ?)?(?:convex|smooth)")
LIMITS = any_of(r"(?:only|provided|assum\w+|unless|except|requires?)\b")
INDUCTION = any_of(
    r"inducti|base case|by recurrence|(?:claim|statement|result|bound|assertion) (?:holds|is true) (?:at|for|up to)"
)
REFUTED = any_of(r"(?:contradict\w*|impossible|absurd|cannot (?:be|happen|hold))\b")
REWORDS = any_of(r"(?:this|it|which|that|the latter) (?:becomes|reads|is|means|amounts|holds if)|equivalent|rearrang")
SPECIAL_TITLE = any_of(CASE_TITLE.pattern, "setting|regime")
# A reason that makes a line true although its symbols, taken freely, do not.
STRUCTURAL = any_of(
    r"orthogonal|parallel|independen|mean (?:- )?zero|zero (?:- )?mean|unbiased|minimality|optimality|symmetr",
    r"vanish|disjoint|idempotent|martingale|stationar|commut|unit (?:vector|norm)|orthonormal",
)
OVERWRITTEN = any_of(
    r"(?:project|clip|normali[sz]e|round|truncate|(?:re)?scale|reset|halve|double|(?:in|de)crease|reduce|shrink)"
    rf" ({FORMULA})"
)
ADJUSTED = any_of(rf"(?:enlarg|increas|decreas|shrink|reduc|rescal|adjust)(?:e|ing)? ({FORMULA}) (?:\S+ )?if ne")
DRAWN = any_of(rf"(?:sample|draw|choose|pick|select)s? (?:\w+ ){{0,3}}({FORMULA})")
# An adjective picks out some iterations or workers, unless it is one of these.
_ANY_ONE = (
    "single|given|fixed|same|next|previous|last|first|second|third|final|current|above|following|arbitrary|other"
    "|gradient|descent|local|global|inner|outer|update|proximal|time|communication|average|averaged|key|main|new|th"
    "|the|these|one|two|forward|backward|prox|training|subsequent"
)
SOME_ONLY = any_of(
    rf"(?:an?|the|every|each|any|all) (?!(?:{_ANY_ONE}) )[a-z]+"
    r" (?:iterat(?:ion|e)|step|round|worker|client|node|agent|machine|coordinate)s?(?!\S)(?! (?:- )?(?:size|length))",
    rf"some [a-z]+ {FORMULA} (?:has|is|satisfies)",
)
SOME_TIMES = any_of(
    r"(?:an|any|every|each|to|on|those) (?:iteration|round)s? (?:where|with|in which|at which|such that)"
)
OF_A_KIND = any_of(
    rf"({FORMULA}) (?:is (?:an?|the|not)|being|an?) (?!(?:\S+ ){{0,2}}(?:index|counter|number|integer|iteration)\b)"
)
CHANGING_CONSTANT = any_of(r"from (?:one )?(?:line|place|occurrence) to|generic (?:\w+ )?constant")

_OPENING = re.compile(r"(?:on|in|for|at|during|inside|outside|within|near) ((?:[a-z-]+ ){1,5})(?:,|we|it|one)(?!\S)")
_CONNECTIVE = any_of(
    r"(?:particular|addition|fact|view|turn|words|hand|terms?|parts?|sides?|order|summary|conclusion|end|steps?)\b",
    r"(?:equation|inequality|light|simplicity|convenience|brevity|ease|this|that|follows|general|all|any|every)\b",
    r"(?:each|both|contrast|proof|sequel|bounds?|line|above|following|sum|similar|same|last|first|second|third)\b",
    r"(?:next|other|latter|former|total|short|detail|sake|clarity|completeness|notation\w*|purposes?|rest)\b",
)
_ONE_TIME = any_of(r"(?:first|last|initial|final) (?:iteration|round|epoch)", r"(?:phase|regime|period)\b")
_SPAN = re.compile(r"(?:before|until|while) (?!\w+ing\b|we\b)|after (?:\S+ ){0,3}(?:burn|warm|phase|period|restart)")
_STAGE = any_of(
    r"step(?! ?size)|^\w+ing\b|lemma|bound|part|term|proof|conclu|final|combin|putting",
    r"estimat|control|analy|notation|prelim",
)


def opens_case(text: str) -> bool:
    """As "On successful iterations we have" does, or a condition before a colon or after the mark of an item."""
    found = _OPENING.match(text)
    is_limited = found and (not _CONNECTIVE.search(found[1]) or _ONE_TIME.search(found[1]))
    return (
        bool(is_limited or _SPAN.match(text))
        or re.match(rf"{FORMULA} :|(?:\( )?(?![ah]\d)\w{{1,3}} \) {FORMULA} [.,:]", text) is not None
    )


def names_case(title: str) -> bool:
    """Whether a heading inside a proof may start a case, and not a stage."""
    return "case" in title or not _STAGE.search(title)

"""Whether a sentence only states its formulas. Any word that is not known to be harmless may limit or deny them."""

import re

from ..language.document.outline import Chain
from .caveats import CONFIDENCE, FORMULA, STRUCTURAL, any_of
from .sentences import Mention, Sentence

_LINKS = """
    a an the this that these those our its their it we one us there which and or also both each every all any two three
    four of to in into on at by for with as from over under such same above below following previous preceding last
    first second third fourth final next other another remaining latter former whole total hence thus therefore so then
    consequently consequence now finally further furthermore moreover besides addition additionally similarly likewise
    again clearly obviously trivially immediately directly readily easily simply indeed fact particular specifically
    precisely formally namely equivalently overall altogether together firstly secondly thirdly lastly meanwhile hand
    words turn way end point view summary conclusion however instead more still always exactly just well back far here
    where respectively when if whenever provided before up out some true surely almost course recursively iteratively
    subsequently similar fashion regarding
"""
_VERBS = """
    is are be been being was has have had having holds hold can get gets got obtain obtains obtained find finds see seen
    know deduce deduced conclude concludes concluding arrive derive derived infer observe observed note noted notice
    recall reach recover write written rewrite rewritten express expressed expand expanded decompose decomposed split
    divide compute computed calculate calculated estimate estimated bounded simplify simplified simplifies reduces
    become becomes reads yield yields yielding give gives given giving imply implies implying lead leads leading means
    follow follows satisfy satisfies satisfying equals completes finishes proves establishes shows says proceed continue
    analyze analyse consider considering evaluates control handle treat rearrange let define defined denote denotes set
    choose take fix pick put applied minimize
"""
_THINGS = """
    term terms side sides left right lhs rhs part parts sum summation product inner cross norm square squared difference
    expectation expectations conditional expected value values mean average variance bias error distance gradient
    gradients stochastic derivative hessian function functions objective loss regret update rule recursion recursive
    relation relations inequality inequalities equality equation equations eq identity expression formula form line
    bound bounds upper lower lemma lemmas theorem proposition corollary assumption assumptions definition algorithm
    result results proof appendix property vector vectors matrix matrices constant constants number numbers integer real
    positive nonnegative fixed arbitrary absolute integral quantity notation iterates sequence sequences stepsize
    learning rate parameter parameters coefficient residual direction descent choice choices points series output
    easy straightforward clear immediate simple elementary standard useful basic direct explicit algebra calculation
    calculations computation manipulation manipulations rearrangement simplification smoothness convexity continuity
    optimality progress strong
"""
# The statement of a result may also have these, which are read as stock phrases or ask for nothing.
_DESCRIPTIONS = """
    suppose assume assuming satisfied generated produced convex strongly smooth lipschitz continuous continuously
    differentiable closed minimizer step size sizes rates iterations iteration method run running chosen scalars reals
    non negative statements setting choosing after using
"""
_IN_CLAUSES = frozenset(f"we it {_VERBS}".split())
_PLAIN = frozenset(f"{_LINKS} {_VERBS} {_THINGS}".split())
_IN_STATEMENTS = _PLAIN | frozenset(_DESCRIPTIONS.split())

_MOVE = (  # without its ending
    "(?:us|apply|combin|substitut|plugg|insert|putt|tak|summ|add|subtract|multiply|divid|rearrang|arrang|expand|unroll"
    "|iterat|telescop|averag|invok|recall|not|notic|observ|follow|writ|rewrit|denot|defin|lett|sett|choos|simplify"
    "|differentiat|integrat|solv|collect|gather|group|bound|repeat|continu|proceed|start|employ|utiliz|exploit|replac"
    "|squar|minimiz|maximiz|optimiz|chang|cancel|mov|analy[sz]|compar|return|leverag|dropp)"
)
_PREPOSITION = (
    r"(?:in|on|at|for|with\w*|under|between|along|upon|after|before|during|near|outside|inside|once|given|as|each time)"
)
_GIVES = r"(?:gives?|yields?|impl(?:y|ies)|leads? to|shows|guarantees|ensures|allows us to|results in)"
_CLAUSE = rf"(?: (?!(?:[,;:#]|we|it|one|{_GIVES})(?!\S))\S+)*"  # the rest of one
_NOUN = r"(?: (?!(?:in|on|at|for|under|with\w*|when|if|after|\w+ing) )[a-z-]+){1,6}"
_REASON = (
    r"by(?! (?:show|prov|establish|assum|ignor|neglect)ing)|since|because|(?:due|thanks|owing|according) to|based on"
    rf"|in (?:view|light) of|(?:together|along|combined) with|via|through|similar(?:ly)? to|as in|as {FORMULA}"
    rf"|from(?!{_CLAUSE} on(?:wards?)?(?: [,.]|$))|(?:after )?{_MOVE}ing|use[ds]?|apply|substitute|plug|combine"
)
_HARMLESS = any_of(
    *(
        rf"(?:{pattern})(?!\S)"
        for pattern in (
            # Why a formula holds may be said in any words, and so may what it is about.
            r"(?:^where|(?:(?<=# )|(?<=# , ))(?:where|because|since|due to))(?: (?!#|only)\S+)*",
            rf"(?:{_REASON}){_CLAUSE}(?: , (?!{_PREPOSITION} |(?:we|it|one|#)(?!\S))\S+{_CLAUSE})*",
            rf"^(?!{_PREPOSITION} )[^#]* (?:, so|, hence|and (?:so|therefore|hence|thus)|so \w+ that)",
            rf"^(?:the|each|we) [^#:]*(?:{STRUCTURAL.pattern})[^#:]* :|we (?:{_MOVE}e?|sum|split) [^#:]* :",
            CONFIDENCE.pattern,
            rf"(?:the|§|†|lemma|\S+'s|\w+(?:ity|ness)|cauchy){_CLAUSE} {_GIVES}",
            rf"the{_NOUN}(?= (?:(?:of |in )?(?:§|{FORMULA}) )*(?:can be|is \w+ (?:as|by)|satisfies))",
            rf"(?:have|get|obtain|{_GIVES}) (?:the|an?){_NOUN}(?= [:,]? ?#)",
            rf"for (?:all|any|each|every) [a-z]+ {FORMULA}",
            r"(?:can(?: be)?(?: \w+ly)?|(?:easy|straightforward|not hard|not difficult) to|have(?: \w+){0,2})"
            r" (?:show|prove|verif|check|establish|see|get|obtain)\w*",
            r"to (?:prove|show|see|establish|verify) (?:\( )?(?:§|this|the \w+)(?=[^#]*,)",
            rf"(?:iteration|step|round|time)s? (?:\( \w+ \)|{FORMULA}|\d)|{FORMULA} (?:iterations|steps|times)",
            r"(?:all|any|each|every) (?:iteration|step|round|coordinate|worker|client|node|agent)s?",
            r"(?:this|that|both|either|any|all|these|two) cases?|step (?:- )?sizes?|one (?:- )?step|\( \w{1,3} \)",
            rf"we must have|in general|with respect to|as (?:desired|claimed|required)|(?:as|so) long as {FORMULA}",
            r"after some|optimality conditions?",
        )
    )
)
_PIECE = r"(?:terms?|parts?|sides?|sums?|bounds?|\w*equalit\w+|notation|choices?|[lr]hs|this|these|all|any|every|each)"
# Harmless words can still make a goal, or pick out a case.
_MISLEADING = any_of(
    r"(?:is|have) to [^,#]*#|follows from #|we (?:now|first|next|will|shall) derive [^,#]*#",
    rf"^(?:for|with|under) (?:(?!(?:{_PIECE}|assumptions?) )[a-z-]+ )+(?:{FORMULA} )?(?:,|we|it)(?!\S)",
    rf"^for (?:this|these) {FORMULA}",
)
_NEXT_CLAUSE = re.compile(
    r" (?:(?:and|so)(?! [#$]| for )|which(?! (?:holds|we|will|is (?:true|valid|false|not|to)))|showing|implying) "
)
_MAIN_CLAUSE = re.compile(r"(?:\bwe|(?:^|(?<=, ))the) [^,#]*(?:, )?#")
_WORD = re.compile(r"(?<!\S)[a-z][a-z'-]+(?!\S)")
_GOES_ON = re.compile(
    r"\b(?:hence|thus|therefore|so|then|consequently|this|these|above|previous|last|follows|result|finally"
    rf"|(?!using|applying|recalling|not){_MOVE}ing)\b"
)
_ADDED = (
    r"(?:(?:also|further|furthermore|moreover|in addition|additionally|now|next|finally|similarly|here|then|and|,) )*"
)
_EVERYWHERE = r"(?:(?:throughout|in (?:this|what follows|the (?:rest|sequel|following))|from now on)[^,$]*?,? )?"
_OUR_SUPPOSITION = re.compile(
    rf"[^a-z]*{_ADDED}{_EVERYWHERE}(?:(?:without loss of generality|for \w+(?:ity|ence)|to this end) , )?"
    r"(?:let|suppose|assume|consider|fix|given|define|denote|where|here|for (?:all|any|each|every|an?)"
    r"|it is assumed|there"
    r"|(?:we|let us) (?:(?:also|further|will|shall|always|now|still|formally) )*"
    r"(?:assume|suppose|consider|study|focus|require|let|fix|define|denote|write|use|work|make))\b"
)


def _with_displays(sentence: Sentence, text: str) -> str:
    return re.sub(FORMULA, lambda x: "#" if isinstance(sentence.formulas[int(x[0][1:])], Chain) else x[0], text)


def _is_known(words: str) -> bool:
    return _PLAIN.issuperset(_WORD.findall(_HARMLESS.sub("", words)))


def is_plain(sentence: Sentence, mention: Mention, *, is_phrase: bool) -> bool:
    """By the words up to the end of its own clause. Those of a stock phrase have been read."""
    before, formula, after = sentence.around(mention)
    if is_phrase:
        return _IN_STATEMENTS.issuperset(_WORD.findall(_HARMLESS.sub("", before)))
    words = _with_displays(sentence, before + formula + _NEXT_CLAUSE.split(after)[0])
    if isinstance(mention.formula, Chain) and len(mention.formula.relations) > 1:  # a computation is no goal
        words = _MAIN_CLAUSE.sub("#", words)
    return not _MISLEADING.search(words) and _is_known(words)


def is_plain_statement(sentence: Sentence) -> bool:
    return _IN_STATEMENTS.issuperset(_WORD.findall(sentence.text))


def goes_on(sentence: Sentence) -> bool:
    """Whether it draws on the display before it."""
    return _GOES_ON.search(_with_displays(sentence, sentence.text).partition("#")[0]) is not None


def opens_with_limit(sentence: Sentence) -> bool:
    """As "Between two restarts," does, which also limits what is drawn from the sentence."""
    opening = re.split(r" (?:,|we|it) ", _with_displays(sentence, sentence.text))[0].partition("#")[0]
    return re.match(f"{_PREPOSITION} ", opening) is not None and not _is_known(opening)


def is_our_supposition(sentence: Sentence, mention: Mention) -> bool:
    """As in "we assume" and "# where", and unlike "the classical theory assumes"."""
    is_explained = mention.cue == "where" and sentence.formulas[0] is not mention.formula
    return is_explained or _OUR_SUPPOSITION.match(sentence.text) is not None


def is_title(sentence: Sentence) -> bool:
    """Whether it is a few words with no verb, as a heading in bold is."""
    words = _WORD.findall(sentence.text)
    is_short = 0 < len(words) <= 4 and not (sentence.formulas or sentence.references) and sentence.text[-1] == "."
    return is_short and _IN_CLAUSES.isdisjoint(words)

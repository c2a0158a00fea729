"""What the names and the titles of environments say about them."""

import re

from .outline import Role

DISPLAYS = (
    *("equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "xalignat"),
    *("IEEEeqnarray", "dmath", "empheq", "numcases", "subnumcases"),
)
# These hold no mathematics that is stated.
PICTURES = ("tikzpicture", "picture", "pspicture", "pgfpicture", "thebibliography", "IEEEbiography", "CCSXML")

_ROLES: dict[Role, str] = {
    "list": r"^(?:itemize|enumerate|description|list|compact(?:item|enum|desc)|(?:in|as)para(?:enum|item))$",
    "aside": r"^(?:abstract|(?:sub|wrap|sideways|SC)?(?:figure|table)|tabular[xy]?|longtable|(?:IEEE)?keywords?)$",
    "remark": r"conjec|sketch|counterex|heuristi|informal|^(?:rem|rmk|rmq|bemerk|oss|exa|exe|exm|ex$|eg$|beispiel"
    r"|ejemplo|esempio|note$|property|case$|solution|setting$|question|problem|open|observa[cç])",
    "proof": r"proof|^(?:pf|prf|pfof|beweis|preuve|d[eé]mo(?:nstra|stra|$)|dimostra|prova|prueba|доказ|证明)",
    "assumption": r"assum|hypoth|hip[oó]t|ipotes|^(?:(?:ass|asm|asp|asu|hyp|cond)(?![a-z]{3})|condition"
    r"|annahme|vorauss|suposi|axiom"
    r"|предпол|假设)",
    "definition": r"d[eé]fin|^(?:my|re)?(?:def(?!au)|dfn|notation|определ|定义)",
    "result": r"th[eé]or|teorem|lemm|propos|corol|korol|claim|^(?:my|re|inner|custom|rep)*(?:thm|theo|teo|lem|prp"
    r"|prop(?!ert)|cor(?![rden])|clm|fact(?!o)|satz|hilfssatz|result|observation"
    r"|теорем|лемм|следств|утвержд|定理|引理|推论|命题)",
    "algorithm": r"^(?:my)?(?:algo|alg$|procedure$|function$|pseudocode|protocol|алгоритм)|algorithm",
}


def is_display(name: str) -> bool:
    return name.removesuffix("*") in DISPLAYS


def role_of(name: str) -> Role | None:
    """By a title such as "Lemma", or by the name of an environment."""
    name = name.strip("* ")
    if re.search("proof.*sketch|sketch.*proof", name, re.I):
        return "proof"
    return next((role for role, pattern in _ROLES.items() if re.search(pattern, name, re.I)), None)

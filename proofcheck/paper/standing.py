"""What a relation is to the paper: a definition, a hypothesis, a step, or nothing that holds."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..language.syntax import Syntax
from .argument import Standing
from .caveats import DISOWNED, ITEM
from .forms import GRANTS, STEP_LETTERS, defined_symbol, is_declaration
from .kinds import Key, symbols
from .relations import Said
from .sentences import Mood, Sentence

Setting = Literal["text", "result", "assumption", "definition", "algorithm", "proof", "remark"]

_RULE = re.compile(r"updat|iterat|recursi|algorithm|method|scheme|step|follow|given|read|form|defin|\b(?:is|as|by|be)$")
_NAMES = re.compile(r"(?:^recall|\b(?:is|as|computes?(?: \w+){1,3}))$")
_STATES = re.compile(r"^(?:by|from|as|so|also|moreover|furthermore|clearly|indeed|now)\b(?:.*,)?$|\b(?:as|so|so that)$")
_FIRST = re.compile(rf"{ITEM.pattern}|first|let us first")
_TENTATIVE = re.compile(r"\b(?:could|might|may|would|one can|we can)\b")


@dataclass(frozen=True)
class Circumstances:
    setting: Setting
    sentence: Sentence
    is_opening: bool  # whether the passage has had no step yet
    is_new: Callable[[Key], bool]
    is_counter: Callable[[str], bool]


def standing(item: Said, around: Circumstances) -> Standing | None:
    mood, syntax, setting = item.mention.mood, item.link.syntax, around.setting
    if mood in (Mood.GOAL, Mood.DOUBT) and not item.link.is_definition:
        return None
    if _is_definition(item, around):
        return "definition"
    if setting in ("assumption", "algorithm", "definition"):
        return "assumption"
    if item.is_displayed and _is_main_statement(item):
        return "step"
    is_continued = item.is_displayed and not item.is_first and syntax is not None and syntax.op == "=="
    if mood in (Mood.NONE, Mood.ASSERT) or (is_continued and mood in (Mood.DEFINE, Mood.CHOOSE)):
        is_ours = setting == "text" and re.search(r"\b(?:we|our)\b", around.sentence.text) is not None
        if is_ours and syntax is not None and syntax.op == "class" and syntax.text in GRANTS:
            return "hypothesis"
        if item.is_displayed or setting == "result":
            return "step"
        is_said = mood is Mood.ASSERT or (setting == "proof" and _STATES.search(item.mention.before) is not None)
        return "remark" if is_said or (syntax is not None and syntax.op == "class") else None
    if setting == "result" and mood is Mood.EXISTS and not _is_witness_supposed(item, around.sentence):
        return None
    if setting == "result" or (setting == "text" and mood is not Mood.IF):
        return "hypothesis"
    if mood is Mood.DEFINE and item.mention.cue in ("where", "here"):
        return "step" if item.is_displayed else "remark"
    is_opening = around.is_opening and item.mention.cue in ("let", "fix") and not _FIRST.match(around.sentence.text)
    return "hypothesis" if is_opening and syntax and _only_introduces(syntax, around) else "supposition"


def _only_introduces(syntax: Syntax, around: Circumstances) -> bool:
    """As "let c > 0" and "fix t >= 1" do, whereas "let a > 1" may start a case."""
    if syntax.op in ("member", "in_set"):
        return syntax.op == "in_set" or is_declaration(syntax)
    return is_declaration(syntax) and any(x.text == "0" or around.is_counter(x.text) for x in syntax.args)


def _is_witness_supposed(item: Said, sentence: Sentence) -> bool:
    """Otherwise a result claims that it exists, and that is what its proof has to show."""
    clause = re.split(r"\bthen\b", sentence.around(item.mention)[0])[-1]
    is_declared = item.link.syntax is not None and is_declaration(item.link.syntax)
    return is_declared or re.search(r"\b(?:suppos|assum(?!ption)|if\b|let\b|provided|where)", clause) is not None


def _is_main_statement(item: Said) -> bool:
    """Whether a display only follows words such as "taking" or "let", and is not what they introduce."""
    mention, syntax = item.mention, item.link.syntax
    if re.search(r"\b(?:such that|so that|s\.t\.|satisf\w+|to be|as|with)\b[ :,]*$", mention.before) or syntax is None:
        return False
    is_weak = mention.mood in (Mood.CHOOSE, Mood.WITH, Mood.DEFINE) or mention.cue in ("case", "consider", "fix")
    is_choice = any(side.op == "name" for side in syntax.args) and mention.mood is not Mood.SUPPOSE
    is_direct = mention.before.strip(" :").endswith(mention.cue) and mention.cue in ("case", "let", "with")
    return (
        is_weak
        and not is_choice
        and not is_direct
        and mention.cue not in ("where", "here")
        and "assum" not in mention.cue
    )


def _is_definition(item: Said, around: Circumstances) -> bool:
    mood, syntax, symbol = item.mention.mood, item.link.syntax, defined_symbol(item.link.syntax)
    if symbol and around.is_counter(symbol[0]) and not symbol[1] and (syntax is None or not symbols(syntax.args[1])):
        return False  # the start of a loop
    if item.link.is_definition:
        return mood is not Mood.IF
    if symbol is None or syntax is None or not item.is_first or mood in (Mood.IF, Mood.SUPPOSE, Mood.EXISTS):
        return False
    left, right = syntax.args
    if left.op == "call" and not any(symbols(point) & symbols(right) for point in left.args[1:]):
        return False  # the value at one point
    is_value = not symbols(right)
    if around.setting == "algorithm" or mood is Mood.DEFINE:
        return True
    is_chosen = mood in (Mood.CHOOSE, Mood.WITH) and around.is_new(symbol) and not is_value
    is_chosen &= not (around.setting == "text" and item.mention.cue.endswith("ing") and symbol[0] in STEP_LETTERS)
    if around.setting not in ("text", "definition"):
        return is_chosen
    is_introduced = around.is_new(symbol) or _RULE.search(item.mention.before.strip(" :,")) is not None
    is_named = (
        around.is_new(symbol) and _NAMES.search(item.mention.before) and not DISOWNED.search(around.sentence.text)
    )
    is_stated = bool(item.is_displayed or is_named) and mood is Mood.NONE and is_introduced and not is_value
    is_update = symbol in symbols(syntax.args[1]) and mood is not Mood.ASSERT
    return is_stated or ((is_update or is_chosen) and not _TENTATIVE.search(around.sentence.text))

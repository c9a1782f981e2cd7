"""Whether a result agrees with its label. This measures; it never lets anything pass."""

import re
import unicodedata
from decimal import Decimal, InvalidOperation
from typing import Any

from reviewqueue.workflows.asking import wording
from reviewqueue.workflows.kinds import Json, Recipe

LEAST_OF_A_NAME = 0.4


def same_amount(label: Any, value: Any) -> bool:
    try:
        return Decimal(str(label)) == Decimal(str(value))
    except InvalidOperation:
        return False


def same_business(label: Any, value: Any) -> bool:
    """A label may give the brand where the document gives the legal name, so one may be a good part of the other."""
    ignored = wording("grading")["beside_a_name"]
    spellings = [re.findall(r"\w+", unicodedata.normalize("NFKC", str(name)).casefold()) for name in (label, value)]
    part, whole = sorted(("".join(word for word in words if word not in ignored) for words in spellings), key=len)
    return label == value or (part in whole and len(part) >= max(2, LEAST_OF_A_NAME * len(whole)))


def _same(label: Any, value: Any) -> bool:
    """A label typed as "7" means 7, but true never means 1."""
    return str(label) == str(value) or (label == value and isinstance(label, bool) == isinstance(value, bool))


def grade(recipe: Recipe, expected: Json, output: Any) -> dict[str, bool]:
    """By labelled field, whether the output has it right."""
    fields = output if isinstance(output, dict) else {}
    marks = {}
    for name, label in expected.items():
        value, agrees = fields.get(name), recipe.grading.get(name) or _same
        marks[name] = label is value if label is None or value is None else agrees(label, value)
    return marks


def labels_from(recipe: Recipe, result: Any) -> Json:
    """The fields of an approved result that the reviewer vouched for, and that have one right value."""
    if not isinstance(result, dict):
        return {}
    untouched = object()
    settled = recipe.settle(dict.fromkeys(result, untouched))  # what an approval overwrites is no label
    chosen = [name for name in result if settled.get(name) is untouched and name not in recipe.beyond_review]
    return {name: result[name] for name in chosen if recipe.grading.get(name, _same)}

"""Rules that people have taught about one seller's documents.

A rule has a `field`, `confirmed`, and either the `label` that the value follows or the `value` that it always has (None
for a field that this seller does not print). With a label may come the `shape` of a number or the `order` of a date.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from guards.evidence.invoice.answer import Answer, Doubt, Option
from guards.evidence.invoice.dating import ORDERS
from guards.evidence.invoice.names import is_named_in
from guards.evidence.invoice.sheet import Sheet
from guards.evidence.invoice.values import MONEY_FIELDS, same
from guards.evidence.invoice.words import key

Rule = Mapping[str, Any]
UNCONFIRMED = Doubt(
    "new_rule", "This follows an earlier review of this seller. Confirm it once and it will pass by itself."
)
_AGAINST_SUMS = Doubt("arithmetic", "The sums give this amount, but a reviewer chose another for this seller before.")
# A rule says where to look. It cannot vouch for a wrong sum or for a file with several invoices.
_SETTLES = ("unsettled", "ambiguous_date")


def label_key(label: str) -> str:
    return key(re.sub(r"\S*\d\S*", "", label))


def shape_of(value: str) -> str:
    return re.sub(r"\d", "9", value)


def follow(rule: Rule, answer: Answer, sheet: Sheet) -> Answer:
    found = _pointed_at(rule, answer, sheet)
    field = rule["field"]
    if not found:
        return answer
    best = found[0]
    value = best.value if best else None
    if any(not same(field, option and option.value, value) for option in found):
        return answer
    agrees = same(field, answer.value, value)
    if agrees and not answer.doubt:
        return answer
    if field in MONEY_FIELDS and answer.confirmed and not answer.doubt:
        return replace(answer, doubt=_AGAINST_SUMS)
    doubt = None if rule["confirmed"] else UNCONFIRMED
    if answer.doubt and answer.doubt.guard not in _SETTLES:
        doubt = answer.doubt
    return replace(
        answer, best=best, others=answer.options, also_right=(), doubt=doubt, confirmed=agrees and answer.confirmed
    )


def _pointed_at(rule: Rule, answer: Answer, sheet: Sheet) -> list[Option | None]:
    """Everything on the document that fits the rule."""
    if "value" in rule:
        if rule["value"] is None:
            return [None] if rule.get("instead_of", "") == (label_key(answer.best.label) if answer.best else "") else []
        printed = [option for option in answer.options if same(rule["field"], option.value, rule["value"])]
        if rule["field"] == "vendor" and not rule["in_logo"] and not is_named_in(sheet.text, rule["value"]):
            return []
        if rule["field"] == "tax_id" and not printed:
            return []
        if rule["field"] == "currency" and rule.get("sign", "") != (answer.best.label if answer.best else ""):
            return []
        return [Option(rule["value"], printed[0].span if printed else None, "Learned")]
    options = [option for option in answer.options if label_key(option.label) == rule["label"]]
    if "shape" in rule:
        options = [option for option in options if shape_of(option.value) == rule["shape"]]
    if rule["field"].endswith("_date"):
        return list(_in_order(options, rule.get("order"), sheet))
    return list(options)


def _in_order(options: list[Option], order: str | None, sheet: Sheet) -> list[Option]:
    readings = {printed.span: printed.readings for printed in sheet.dates}
    if any(len(possible) == 1 and possible[0].order in set(ORDERS) - {order} for possible in readings.values()):
        order = None  # the document itself shows the other order
    kept = []
    for option in options:
        possible = readings[option.span] if option.span else ()
        if len(possible) == 1 or any(r.iso == option.value and order in (r.order, None) for r in possible):
            kept.append(option)
    return kept

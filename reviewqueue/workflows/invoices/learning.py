"""Rules about one seller's documents, made from what reviewers approve.

The first approval makes a rule that only preselects. A second one, on another document, confirms it. An approval that
goes against a rule retires it.
"""

import hashlib
from collections.abc import Iterator

from guards import Guard
from guards.checks.invoice import NAMES
from guards.evidence.dates import find_dates
from guards.evidence.invoice.names import core_key, is_named_in
from guards.evidence.invoice.reading import Reading
from guards.evidence.invoice.rules import label_key, shape_of
from guards.evidence.invoice.values import ALWAYS_PRINTED, same
from guards.evidence.invoice.words import plain
from guards.kinds.invoice import Input, reading_of
from reviewqueue.workflows.kinds import Decision, Json, Lesson, Memory

_ORDERS = {"DMY": "day first", "MDY": "month first"}


def rules_for(guard: Guard, input: Input, memory: Memory, context: Json) -> Json:
    """The context that carries the rules which change how this document is read."""
    if not memory.lessons or context.get("einvoice"):
        return {}
    unaided = _unaided(guard, input, context)
    keys = [_key("vendor", _letterhead(unaided))]
    seller = reading_of(guard.settings, input, context | _carrying(keys, memory)).answers["vendor"].value
    keys += [_key(field, core_key(seller or "")) for field in NAMES if field != "vendor"]
    taught = reading_of(guard.settings, input, context | _carrying(keys, memory))
    used = [key for key, field in zip(keys, NAMES, strict=True) if taught.answers[field] != unaided.answers[field]]
    return _carrying(used, memory)


def learn(decision: Decision) -> Iterator[Lesson]:
    seller = decision.result.get("vendor")
    if not seller or decision.context.get("einvoice"):
        return
    unaided = _unaided(decision.guard, decision.input, decision.context)
    document = hashlib.sha256(decision.input.text.encode()).hexdigest()[:12]
    for field, answer in unaided.answers.items():
        key = _key(field, _letterhead(unaided) if field == "vendor" else core_key(seller))
        old, value = decision.memory.lessons.get(key), decision.result.get(field)
        read_right = any(same(field, right, value) for right in (answer.value, *answer.also_right))
        rule = None if read_right and not answer.doubt else _rule(field, value, unaided, decision.input.text)
        if rule is None or key.endswith(":"):
            if old and key in decision.context.get("lessons_used", ()):
                yield Lesson(key, None)
            continue
        agrees = old is not None and all(old.get(part) == rule[part] for part in rule.keys() - {"printed"})
        if old and agrees and (old["confirmed"] or old["taught_on"] == document):
            continue
        rule = (old or {}) | rule if agrees else rule
        yield Lesson(key, rule | {"confirmed": agrees, "taught_on": document}, _summary(seller, rule, agrees))


def _unaided(guard: Guard, input: Input, context: Json) -> Reading:
    return reading_of(guard.settings, input, context | {"rules": []})


def _key(field: str, seller: str) -> str:
    return f"{field}:{seller[:120]}"


def _letterhead(reading: Reading) -> str:
    """What tells a seller before its name is known. One name would not do, as it may be the buyer's."""
    names = sorted({core_key(option.value) for option in reading.answers["vendor"].options[:2]})
    return _sure_tax_id(reading) or "+".join(names)


def _sure_tax_id(reading: Reading) -> str | None:
    tax_id = reading.answers["tax_id"]
    return None if tax_id.doubt else tax_id.value


def _carrying(keys: list[str], memory: Memory) -> Json:
    known = [key for key in keys if key in memory.lessons]
    return {"rules": [memory.lessons[key] for key in known], "lessons_used": known} if known else {}


def _rule(field: str, value: str | None, reading: Reading, text: str) -> Json | None:
    """Where the approved value stands on the document. None if it is nowhere that could be found again."""
    answer = reading.answers[field]
    read_after = answer.best.label if answer.best else ""
    if value is None:
        return None if field in ALWAYS_PRINTED else {"field": field, "value": None, "instead_of": label_key(read_after)}
    if field == "vendor":
        # A name that is only in the logo can be told from another seller's by the tax id alone.
        in_logo = not is_named_in(text, value)
        return {"field": field, "value": value, "in_logo": in_logo} if not in_logo or _sure_tax_id(reading) else None
    if field == "currency":
        return {"field": field, "value": value, "sign": read_after}
    picked = next((option for option in answer.options if same(field, option.value, value)), None)
    if picked is None or picked.span is None:
        return None
    if field == "tax_id":
        return {"field": field, "value": picked.value}
    rule: Json = {"field": field, "label": label_key(picked.label), "printed": picked.label}
    if field.endswith("_date"):
        readings = find_dates(plain(text[picked.span.start : picked.span.end]))[0].readings
        orders = [reading.order for reading in readings if reading.iso == value and reading.order in _ORDERS]
        return rule | {"order": orders[0]} if len(orders) == 1 else rule
    if rule["label"]:
        return rule
    return rule | {"shape": shape_of(picked.value)} if field == "invoice_number" else None


def _summary(seller: str, rule: Json, confirmed: bool) -> str:
    name = NAMES[rule["field"]].removeprefix("seller's ")
    if rule["field"] == "vendor":
        says = "is the seller of documents with this letterhead"
    elif "value" in rule:
        says = f"its {name} is {rule['value']}" if rule["value"] else f"it prints no {name}"
    elif "shape" in rule:
        says = f"its {name} looks like {rule['shape']}"
    else:
        says = f"its {name} follows “{rule['printed']}”" if rule["label"] else f"its {name} has no label"
        says += f", {_ORDERS[rule['order']]}" if "order" in rule else ""
    return f"{seller}: {says}" + ("" if confirmed else " (to be confirmed)")

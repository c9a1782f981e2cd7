"""An owner's reply to a customer's review: specific, in the right tone, and promising nothing."""

from collections.abc import Iterator
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from guards.checks import reply_facts, reply_style
from guards.checks.reply_style import FIELD, in_reply
from guards.evidence.language import language
from guards.evidence.review import details, sensitive_passages, shared_details
from guards.evidence.words import words
from guards.findings import Candidate, Finding
from guards.kinds import MAX_TEXT, Case, CommonSettings, Kind

MAX_REPLY = 2_000


def _web_address(url: str) -> str:
    """It becomes a link on the owner's page, where any other scheme could run code."""
    parts = urlsplit(url)
    if url and not (url.lower().startswith(("http://", "https://")) and parts.hostname and url.isprintable()):
        raise ValueError("must be a web address that starts with http:// or https://")
    return url


WebAddress = Annotated[str, Field(max_length=2_000), AfterValidator(_web_address)]


class Settings(CommonSettings):
    business: str = Field("", max_length=200, title="Business name", description="A reply may use it.")
    contact: str = Field(
        "", max_length=200, title="Contact", description="An e-mail address or phone number for unhappy customers."
    )
    review_url: WebAddress = Field(
        "", title="Reviews page", description="Where you post replies, for a review that brings no link of its own."
    )


class Input(BaseModel):
    text: Annotated[str, BeforeValidator(lambda text: "" if text is None else text)] = Field(
        "", max_length=MAX_TEXT, title="Review", description="Empty if the customer gave only stars."
    )
    rating: float = Field(ge=1, le=5, title="Stars")
    author: str | None = Field(None, max_length=200, title="Author")
    url: WebAddress | None = Field(None, title="Link", description="The review's own page.")


ReplyCase = Case[Settings, Input]


def obstacles(review: str) -> Iterator[Finding]:
    """Why no model's draft should be trusted for this review."""
    if spans := sensitive_passages(review):
        message = (
            "The review speaks of illness, injury or legal action, so the reply must be neutral and admit nothing."
        )
        yield Finding("sensitive", FIELD, message, tuple(spans[:5]), "warning", urgent=True)
    if language(review) == "other":
        yield Finding("language", FIELD, "The review is in neither English nor Chinese, so no draft can be checked.")


def _is_drafted(case: ReplyCase) -> bool:
    """By a model. The origin comes from the context, which no proposal can set."""
    return case.context.get("origins", {}).get(FIELD, "model") == "model"


def _answers_the_review(case: ReplyCase) -> Iterator[Finding]:
    """A template fits any review, and the owner may be as brief as they like."""
    review, reply = case.input.text, case.proposal[FIELD]
    if not words(reply):
        yield in_reply("empty", "The reply is empty.")
    if not words(reply) or not _is_drafted(case):
        return
    if found := list(obstacles(review)):
        yield from found
    elif words(review):
        if language(reply) != language(review):
            yield in_reply("language", "The reply is not in the language of the review.")
        elif details(review) and not shared_details(review, reply, case.settings.business):
            yield in_reply("no_detail", "It names nothing from the review.")
        if details(review):
            yield from reply_style.opening(review, reply)
        yield from reply_style.parroting(review, reply)
    if not sensitive_passages(review):
        yield from reply_style.tone(review, case.input.rating, reply)
    yield from reply_facts.inventions(review, _known(case), reply, case.context.get("example_details", ()))


def _known(case: ReplyCase) -> str:
    settings = case.settings
    return "\n".join([case.input.text, case.input.author or "", settings.business, settings.contact, settings.prompt])


def _is_safe_to_post(case: ReplyCase) -> Iterator[Finding]:
    # The owner's own name and contact line are not the reply's words: "The Gift Shop" promises nothing.
    reply = case.proposal[FIELD]
    yield from reply_facts.contacts_and_numbers(_known(case), case.input.rating, reply)
    for own in filter(None, (case.settings.contact, case.settings.business)):
        reply = reply.replace(own, " " * len(own))
    yield from reply_style.wording(reply)
    yield from reply_facts.promises(case.input.text, reply)
    if sensitive_passages(case.input.text):
        yield from reply_facts.neutrality(reply)


def _evidence(case: ReplyCase) -> Iterator[Candidate]:
    review = case.input.text
    for span in sensitive_passages(review)[:5]:
        yield Candidate(FIELD, review[span.start : span.end], span, "sensitive")
    reply = case.proposal.get(FIELD) if isinstance(case.proposal, dict) else None
    if isinstance(reply, str):
        for theirs, ours in shared_details(review, reply[:MAX_REPLY], case.settings.business):
            for span in (theirs, ours._replace(where=FIELD)):
                yield Candidate(FIELD, review[theirs.start : theirs.end], span, "detail")


KIND = Kind(
    settings=Settings,
    input=Input,
    schema=lambda settings: {
        "type": "object",
        "required": [FIELD],
        "properties": {FIELD: {"type": "string", "maxLength": MAX_REPLY}},
    },
    source=lambda input: input.text,
    checks=(_answers_the_review, _is_safe_to_post),
    evidence=_evidence,
)

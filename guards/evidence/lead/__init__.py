"""What a sales enquiry says about budget, authority, timing and size, and whether it is spam."""

from functools import lru_cache

from guards.evidence.lead.authority import authority_mentions
from guards.evidence.lead.budget import budget_mentions
from guards.evidence.lead.mentions import Mention
from guards.evidence.lead.quantities import size_mentions, timeline_mentions
from guards.evidence.words import is_negated, phrases

_READERS = {
    "has_budget": budget_mentions,
    "is_decision_maker": authority_mentions,
    "timeline_weeks": timeline_mentions,
    "company_size": size_mentions,
}
FACTS = tuple(_READERS)


@lru_cache(maxsize=16)
def read_facts(text: str) -> dict[str, list[Mention]]:
    """The mentions of each fact, surest first. None stays sure where the message says two different things."""
    facts = {}
    for fact, reader in _READERS.items():
        mentions = sorted(reader(text), key=lambda mention: not mention.sure) or _unread(text, fact)
        if len({mention.value for mention in mentions if mention.sure}) > 1:
            mentions = [mention._replace(sure=False) for mention in mentions]
        facts[fact] = mentions
    return facts


def _unread(text: str, fact: str) -> list[Mention]:
    """The message touches the subject in words that no reader knows, which is a doubt and not a silence."""
    touched = (match for match in phrases("leads", "subjects").find(text) if match.label == fact)
    return [Mention(None, match.span, sure=False) for match in touched if not is_negated(text, match.start)]

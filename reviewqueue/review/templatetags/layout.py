"""Tags for every page."""

from typing import NamedTuple

from django import template
from django.db.models import Max
from django.http import HttpRequest
from django.templatetags.static import static
from django.utils.html import format_html

from reviewqueue.accounts.access import user_of
from reviewqueue.accounts.models import Grant, Role

register = template.Library()
SUPERUSER = Role.ADMIN + 1


class Link(NamedTuple):
    title: str
    path: str
    icon: str
    needs: int


LINKS = [
    Link("Queue", "/", "inbox", 0),
    Link("Add", "/submit/", "plus", Role.REVIEWER),
    Link("Drift", "/drift/", "chart", Role.VIEWER),
    Link("Export", "/export/", "download", Role.VIEWER),
    Link("Workflows", "/workflows/", "flow", Role.ADMIN),
    Link("People", "/people/", "people", Role.ADMIN),
    Link("Tokens", "/tokens/", "key", Role.ADMIN),
    Link("Notifications", "/notifications/", "alert", SUPERUSER),
    Link("Status", "/status/", "pulse", SUPERUSER),
]


@register.simple_tag
def navigation(request: HttpRequest) -> list[tuple[Link, bool]]:
    """The links that this user's highest role can use, and whether each leads to the current page."""
    user = user_of(request)
    role = SUPERUSER if user.is_superuser else Grant.objects.filter(user=user).aggregate(top=Max("role"))["top"] or 0
    section = request.path.split("/")[1]
    current = "/" if section in ("", "items") else f"/{section}/"
    return [(link, link.path == current) for link in LINKS if link.needs <= role]


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)

from django import template
from django.http import HttpRequest
from django.urls import reverse

from reviewqueue.workflows.kinds import Recipe
from reviewqueue.workflows.models import Workflow

register = template.Library()
TABS = {"workflow": "Settings", "versions": "Versions", "lessons": "Knowledge", "delivery": "Delivery"}


@register.simple_tag
def workflow_tabs(request: HttpRequest, workflow: Workflow) -> list[tuple[str, str, bool]]:
    """Title, path, and whether the page is under it."""
    learns = workflow.recipe.learn is not Recipe.learn
    paths = {title: reverse(name, args=[workflow.slug]) for name, title in TABS.items() if learns or name != "lessons"}
    current = max(filter(request.path.startswith, paths.values()), key=len)
    return [(title, path, path == current) for title, path in paths.items()]

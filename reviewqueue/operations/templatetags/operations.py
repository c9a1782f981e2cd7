from django import template

from reviewqueue.operations import pulses

register = template.Library()


@register.simple_tag
def stoppage() -> str:
    return pulses.stoppage(pulses.alive())

"""Notification channels. Superusers only: an Apprise URL can reach any host, and holds a password."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reviewqueue.accounts.access import require_superuser
from reviewqueue.delivery.channels import Message, send
from reviewqueue.delivery.models import Channel
from reviewqueue.delivery.notifications import save_channel
from reviewqueue.setup.forms.channel import ChannelForm


def channels(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    require_superuser(request)
    form = ChannelForm(request.POST or None, instance=None if pk is None else get_object_or_404(Channel, id=pk))
    if form.is_valid():
        save_channel(form.instance)
        messages.success(request, f"Saved “{form.instance}”. Send it a test to be sure.")
        return redirect("channels")
    return render(
        request, "setup/channels.html", {"form": form, "channels": Channel.objects.select_related("workflow")}
    )


@require_POST
def send_test(request: HttpRequest, pk: int) -> HttpResponse:
    require_superuser(request)
    channel = get_object_or_404(Channel, id=pk)
    if send(channel.url, Message("A test from reviewqueue", "This channel works.")):
        messages.success(request, f"“{channel}” took the test.")
    else:
        messages.error(request, f"“{channel}” did not take the test. Check its URL, and that this server can reach it.")
    return redirect("channels")


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    require_superuser(request)
    channel = get_object_or_404(Channel, id=pk)
    channel.delete()
    messages.success(request, f"Removed “{channel}”.")
    return redirect("channels")

from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.text import slugify

from reviewqueue.delivery.addresses import MAX_URL, Refused, check_url
from reviewqueue.setup.definitions import HOST_PATTERN
from reviewqueue.setup.forms.fields import Lines
from reviewqueue.workflows.models import Workflow


class NameForm(forms.Form):
    name = forms.CharField(max_length=120)


class NewWorkflowForm(NameForm):
    slug = forms.SlugField(
        label="Short name", max_length=60, required=False, help_text="For its API address. Empty: made from the name."
    )

    def clean_slug(self) -> str:
        slug = slugify(self.cleaned_data["slug"] or self.cleaned_data.get("name", ""))[:60]
        if not slug:
            raise forms.ValidationError("Give a short name of Latin letters or digits.")
        if Workflow.objects.filter(slug=slug).exists():
            raise forms.ValidationError(f"Another workflow is called {slug}. Give another short name.")
        return slug


class DeliveryForm(forms.Form):
    endpoint = forms.CharField(
        max_length=MAX_URL, required=False, help_text="The URL that gets each result and each correction."
    )
    allowed_hosts = Lines(
        required=False,
        help_text="Private hosts that callbacks may reach, as n8n or 192.168.1.20:5678. "
        "Only an admin of everything can change them.",
    )

    def __init__(self, workflow: Workflow, data: Any, *, may_allow_hosts: bool) -> None:
        super().__init__(
            data, initial={"endpoint": workflow.endpoint, "allowed_hosts": "\n".join(workflow.allowed_hosts)}
        )
        self.fields["allowed_hosts"].disabled = not may_allow_hosts

    def clean_allowed_hosts(self) -> list[str]:
        for host in self.cleaned_data["allowed_hosts"]:
            RegexValidator(HOST_PATTERN, "Write only the host, or host:port, with no http:// and no path.")(host)
        return self.cleaned_data["allowed_hosts"]

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["endpoint"]:
            try:
                check_url(self.cleaned_data["endpoint"], self.cleaned_data["allowed_hosts"])
            except Refused as error:
                self.add_error("endpoint", str(error))

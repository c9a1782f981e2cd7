from typing import Any

from django import forms

from reviewqueue.delivery.channels import service_of
from reviewqueue.delivery.models import Channel, Topic


class ChannelForm(forms.ModelForm):
    address = forms.CharField(
        label="Apprise URL",
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
        help_text="Such as a Slack webhook's URL, ntfys://TOPIC or mailtos://USER:PASSWORD@example.com.",
    )
    topics = forms.MultipleChoiceField(
        label="Tell it about", choices=Topic.choices, initial=Topic.values, widget=forms.CheckboxSelectMultiple
    )
    field_order = ["name", "address"]

    class Meta:
        model = Channel
        fields = ["name", "workflow", "topics"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["workflow"].empty_label = "All workflows"  # type: ignore[attr-defined]
        if self.instance.id:
            self.fields["address"].required = False
            self.fields["address"].help_text = "It is a secret and is not shown. Empty: it stays as it is."

    def clean_address(self) -> None:
        if address := self.cleaned_data["address"]:
            try:
                self.instance.url, self.instance.service = address, service_of(address)
            except ValueError as error:
                raise forms.ValidationError(str(error)) from None

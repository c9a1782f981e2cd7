from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.contrib.auth.models import User

from reviewqueue.accounts.access import workflows_for
from reviewqueue.accounts.models import Role
from reviewqueue.workflows.models import Workflow

ROLES = "A viewer reads and exports. A reviewer also adds and decides items. An admin also sets the workflow up."


class ScopeForm(forms.Form):
    """Some of the workflows that the user administers or, for a superuser, all that there will ever be."""

    workflows = forms.ModelMultipleChoiceField(
        Workflow.objects.none(), widget=forms.CheckboxSelectMultiple, required=False
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        own = workflows_for(user, Role.ADMIN)
        self.fields["workflows"].queryset = own  # type: ignore[attr-defined]
        self.initial["workflows"] = own if len(own) == 1 else None
        if not user.is_superuser:
            del self.fields["everything"]

    def clean(self) -> None:
        if bool(self.cleaned_data.get("workflows")) == self.cleaned_data.setdefault("everything", False):
            self.add_error(
                "workflows", "Choose some workflows, or else all." if "everything" in self.fields else "Choose one."
            )


class TokenForm(ScopeForm):
    name = forms.CharField(max_length=120, help_text="What uses it, such as “n8n, accounts payable”.")
    everything = forms.BooleanField(label="All workflows, later ones too", required=False)
    field_order = ["name"]


class InviteForm(ScopeForm):
    note = forms.CharField(label="For whom", max_length=120, required=False)
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int, initial=Role.REVIEWER, help_text=ROLES)
    everything = forms.BooleanField(label="Admin of everything, in place of a role", required=False)
    field_order = ["note", "role"]


class AccessForm(forms.Form):
    """A person's role in each workflow that `editor` administers."""

    def __init__(self, editor: User, person: User, *args: Any) -> None:
        super().__init__(*args)
        self.workflows = {f"role_{workflow.id}": workflow for workflow in workflows_for(editor, Role.ADMIN)}
        held = dict(person.grants.values_list("workflow_id", "role"))
        for name, workflow in self.workflows.items():
            self.fields[name] = forms.TypedChoiceField(
                label=workflow.name,
                choices=[(0, "No access"), *Role.choices],
                coerce=int,
                initial=held.get(workflow.id, 0),
            )
        flags = {"is_superuser": "Admin of everything", "is_active": "May sign in"} if editor.is_superuser else {}
        for name, label in flags.items():
            self.fields[name] = forms.BooleanField(label=label, required=False, initial=getattr(person, name))

    def roles(self) -> dict[Workflow, int]:
        return {workflow: self.cleaned_data[name] for name, workflow in self.workflows.items()}

    def flags(self) -> dict[str, bool]:
        return {name: value for name, value in self.cleaned_data.items() if name not in self.workflows}


def plainly(form: forms.BaseForm) -> Any:
    """Django's password forms, with one line of help in place of a list of rules."""
    *_, password, again = form.fields.values()
    password.help_text = "At least 10 characters. A few unrelated words work well."
    again.label, again.help_text = "The same again", ""
    return form


class JoinForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": "One word, or your e-mail address. Others see it beside your decisions."}

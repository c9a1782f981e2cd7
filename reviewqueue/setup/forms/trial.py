from typing import Any

from django import forms

from reviewqueue.jobs.intake import Rejected, source_files
from reviewqueue.jobs.models import SourceFile
from reviewqueue.setup.by_hand import read_upload
from reviewqueue.setup.forms.generated import InputForm
from reviewqueue.workflows.models import Version
from reviewqueue.workflows.versions import compiled


class TrialForm(InputForm):
    """A typed input or, where the kind reads files, a file in its place. That is then in `documents`."""

    use_required_attribute = False

    def __init__(self, version: Version, data: Any, files: Any) -> None:
        self.workflow, recipe = version.workflow, version.workflow.recipe
        super().__init__(compiled(version.id).guard, data, sample=next(iter(recipe.samples), None))
        self.files = files
        self.documents: list[SourceFile] = []
        if recipe.from_document:
            for field in self.fields.values():
                field.required = field.required and "file" not in files
            self.fields["file"] = forms.FileField(
                label="Or a file",
                required=False,
                help_text="A PDF, photo, e-invoice or e-mail. It is tried in place of the text.",
            )

    def clean(self) -> None:
        if not (file := self.cleaned_data.get("file")):
            return super().clean()
        try:
            self.documents = source_files(self.workflow, read_upload(file))
        except Rejected as error:
            self.add_error("file", error.reason)
